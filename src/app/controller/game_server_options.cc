#include "app/controller/game_server_options.h"

#include "base/error_list.h"
#include "kube/quantity.h"

namespace scrim::app {
namespace {

gameserver::PortRanges ReadRanges(const Field& map) {
  gameserver::PortRanges ranges;
  for (const std::string& name : map.Keys()) {
    const std::vector<Field> ends = map[name].Items();
    if (name == model::kDefaultPortRange) map[name].Invalid("is set by --min-port and --max-port");
    if (ends.size() != 2) map[name].Invalid("must be [first, last]");
    if (ends.size() == 2) ranges[name] = {ends[0].Int(1, 1, 65535), ends[1].Int(1, 1, 65535)};
  }
  return ranges;
}

void AddQuantity(Flags& flags, const std::string& resource, const std::string& side,
                 StringMap& amounts, std::set<std::string>& given) {
  const std::string flag = fmt::format("--sidecar-{}-{}", resource, side);
  const auto set = [&amounts, &given, resource, flag](const std::string& text) -> Result<void> {
    const auto amount = kube::ParseQuantity(text);
    if (!amount || *amount < 0)
      return Fail("{} is not a quantity such as 100m or 64Mi", Quote(text));
    given.insert(flag);
    amounts[resource] = text;
    if (*amount == 0) amounts.erase(resource);
    return {};
  };
  flags.Add(flag + " AMOUNT", fmt::format("Its {} {}; 0 is none", resource, side), set,
            ValueOf(amounts, resource));
  flags.FallBackToEnvironment(Uppercase(fmt::format("sidecar_{}_{}", resource, side)));
}

void AddSidecarFlags(Flags& flags, gameserver::SidecarSettings& sidecar,
                     std::set<std::string>& given) {
  flags.Section("The sidecar in each game Pod");
  flags.Add("--sidecar-image IMAGE", "Its image", sidecar.image);
  flags.FallBackToEnvironment("SIDECAR_IMAGE");
  flags.AddSwitch("--always-pull-sidecar", "Pull that for each Pod", sidecar.always_pull);
  flags.FallBackToEnvironment("ALWAYS_PULL_SIDECAR");
  for (const char* resource : {"cpu", "memory"}) {
    AddQuantity(flags, resource, "request", sidecar.requests, given);
    AddQuantity(flags, resource, "limit", sidecar.limits, given);
  }
  flags.Add("--sidecar-run-as-user UID", "Its user", sidecar.user, 1,
            std::numeric_limits<int>::max());
  flags.FallBackToEnvironment("SIDECAR_RUN_AS_USER");
  flags.Add("--sidecar-requests-rate-limit DURATION", "How long it gathers calls for one write",
            sidecar.batch_period);
  flags.FallBackToEnvironment("SIDECAR_REQUESTS_RATE_LIMIT");
  flags.Add("--sdk-service-account NAME", "The account of a Pod that names none",
            sidecar.service_account);
  flags.FallBackToEnvironment("SDK_SERVICE_ACCOUNT");
}

}  // namespace

void GameServerOptions::AddTo(Flags& flags) {
  flags.Section("GameServers");
  const auto set_product = [this](const std::string& name) -> Result<void> {
    if (name != gameserver::kDetectProduct) {
      RETURN_IF_ERROR(gameserver::FindProduct(name));
    }
    cloud_product = name;
    return {};
  };
  Strings products{gameserver::kDetectProduct};
  for (const auto& listing : gameserver::AllProducts()) products.push_back(listing.name);
  flags.Add("--cloud-product NAME", "One of " + Join(products), set_product, cloud_product);
  flags.FallBackToEnvironment("CLOUD_PRODUCT");
  flags.Add("--min-port PORT", "The first host port of the default range", min_port, 1, 65535);
  flags.FallBackToEnvironment("MIN_PORT");
  flags.Add("--max-port PORT", "Its last", max_port, 1, 65535);
  flags.FallBackToEnvironment("MAX_PORT");
  const auto set_ranges = [this](const std::string& text) -> Result<void> {
    ASSIGN_OR_RETURN(const Json json, ParseJson(text));
    const auto ranges = Decode(json, ReadRanges);
    if (!ranges) return Fail("{}", ranges.error().message);
    additional_ranges = *ranges;
    return {};
  };
  flags.Add("--additional-port-ranges JSON", R"(Named ranges, as in {"voice":[9000,9100]})",
            set_ranges);
  flags.FallBackToEnvironment("ADDITIONAL_PORT_RANGES");
  settings.gates.AddTo(flags);
  AddSidecarFlags(flags, settings.sidecar, given_quantities);
}

Result<gameserver::GameServerSettings> GameServerOptions::Load() const {
  gameserver::GameServerSettings loaded = settings;
  loaded.port_ranges = additional_ranges;
  loaded.port_ranges[model::kDefaultPortRange] = {static_cast<int>(min_port),
                                                  static_cast<int>(max_port)};
  ErrorList errors;
  for (const auto& [name, range] : loaded.port_ranges) {
    if (range.first > range.last)
      errors.Add(fmt::format("the port range {} ends at {}, before it starts at {}", Quote(name),
                             range.last, range.first));
    for (const auto& [other_name, other] : loaded.port_ranges) {
      if (name < other_name && range.first <= other.last && other.first <= range.last)
        errors.Add(
            fmt::format("the port ranges {} and {} overlap", Quote(name), Quote(other_name)));
    }
  }
  for (const auto& [resource, limit] : loaded.sidecar.limits) {
    const std::string request = ValueOf(loaded.sidecar.requests, resource);
    if (kube::ParseQuantity(request) <= kube::ParseQuantity(limit)) continue;
    if (!given_quantities.contains(fmt::format("--sidecar-{}-request", resource))) {
      loaded.sidecar.requests[resource] = limit;  // Lower the default request to the limit.
    } else {
      errors.Add(fmt::format("--sidecar-{0}-request is above --sidecar-{0}-limit", resource));
    }
  }
  RETURN_IF_ERROR(errors.ToResult());
  return loaded;
}

}  // namespace scrim::app
