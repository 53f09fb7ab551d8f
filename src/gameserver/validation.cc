#include "gameserver/validation.h"

#include <set>

#include "base/ip_address.h"
#include "kube/quantity.h"
#include "model/metadata_patch.h"

namespace scrim::gameserver {
namespace {

using kube::CauseType;
using model::PortPolicy;

/// The names of a template's containers.
struct ContainerNames {
  Strings plain;
  Strings long_running;  // The plain containers, and the init containers that keep running.
};

class GameServerValidator {
 public:
  GameServerValidator(const GameServerSettings& settings, const CloudProduct& product)
      : settings_(settings), product_(product) {}

  kube::Violations Check(const Field& object) {
    const model::GameServer server = model::ReadGameServer(object);
    const Field pod = object["spec"]["template"];
    if (server.meta.key.name.size() > 63)
      Add("metadata.name", "is a label's value on the Pod, so it takes at most 63 characters",
          CauseType::kTooLong);
    CheckGates(server.spec);
    CheckMetadata(pod["metadata"]);
    CheckGatewayPort(server);
    if (const auto address = server.DevAddress()) {
      CheckDevelopment(server.spec, *address);
      return found_;
    }
    const ContainerNames containers = CheckContainers(pod["spec"]);
    CheckGameContainer(server.spec.container, containers);
    for (std::size_t i = 0; i < server.spec.ports.size(); ++i)
      CheckPort(server.spec.ports[i], fmt::format("spec.ports[{}]", i), containers);
    for (kube::Violation& violation : product_.Validate(server.spec, "spec"))
      found_.push_back(std::move(violation));
    return found_;
  }

 private:
  void Add(std::string path, std::string message, CauseType type = CauseType::kInvalid) {
    found_.push_back({std::move(path), std::move(message), type});
  }

  void CheckGates(const model::GameServerSpec& spec) {
    if (spec.player_capacity && !settings_.gates.player_tracking)
      Add("spec.players", "needs the feature gate PlayerTracking", CauseType::kForbidden);
    if (settings_.gates.counts_and_lists) return;
    if (!spec.counters.empty())
      Add("spec.counters", "needs the feature gate CountsAndLists", CauseType::kForbidden);
    if (!spec.lists.empty())
      Add("spec.lists", "needs the feature gate CountsAndLists", CauseType::kForbidden);
  }

  void CheckMetadata(const Field& metadata) {
    const model::MetadataPatch patch{metadata["labels"].Map(), metadata["annotations"].Map()};
    for (const kube::Violation& violation : patch.Violations())
      Add("spec.template.metadata." + violation.path, violation.message);
  }

  void CheckGatewayPort(const model::GameServer& server) {
    if (const auto port = server.GatewayPort(); port && !*port)
      Add(fmt::format("metadata.annotations[{}]", model::kGatewayPortAnnotation),
          port->error().message);
  }

  void CheckDevelopment(const model::GameServerSpec& spec, const std::string& address) {
    if (!IpAddress::Parse(address))
      Add(fmt::format("metadata.annotations.{}", model::kDevAddressAnnotation),
          Quote(address) + " is not an IP address");
    for (std::size_t i = 0; i < spec.ports.size(); ++i) {
      if (spec.ports[i].host_port == 0)
        Add(fmt::format("spec.ports[{}].hostPort", i), "is needed on a development server",
            CauseType::kRequired);
      if (spec.ports[i].policy != PortPolicy::kStatic)
        Add(fmt::format("spec.ports[{}].portPolicy", i), "must be Static on a development server",
            CauseType::kRequired);
    }
  }

  ContainerNames CheckContainers(const Field& pod) {
    ContainerNames names;
    for (const std::string list : {"initContainers", "containers"}) {
      int index = 0;
      for (const Field& container : pod[list].Items()) {
        const std::string name = container["name"].String();
        if (list == "containers") names.plain.push_back(name);
        if (list == "containers" || container["restartPolicy"].String() == "Always")
          names.long_running.push_back(name);
        CheckResources(container["resources"],
                       fmt::format("spec.template.spec.{}[{}].resources", list, index++));
      }
    }
    return names;
  }

  void CheckResources(const Field& resources, const std::string& path) {
    for (const std::string side : {"limits", "requests"}) {
      for (const std::string& name : resources[side].Keys()) {
        const std::string place = fmt::format("{}.{}[{}]", path, side, name);
        const auto amount = kube::QuantityOf(resources[side][name].json());
        const auto limit = kube::QuantityOf(resources["limits"][name].json());
        if (!amount || *amount < 0)
          Add(place, "must be a quantity from 0 up, such as 100m or 64Mi");
        if (amount && limit && *amount > *limit)
          found_.push_back({.path = place, .message = "is above its limit", .blames_map = true});
      }
    }
  }

  void CheckGameContainer(const std::string& name, const ContainerNames& containers) {
    if (containers.plain.empty()) {
      Add("spec.template.spec.containers", "needs the game's container", CauseType::kRequired);
    } else if (name.empty()) {
      Add("spec.container", "must say which of the containers is the game", CauseType::kRequired);
      Add("spec.container", "must be one of " + Join(containers.plain));
    } else if (std::ranges::count(containers.plain, name) == 0) {
      Add("spec.container",
          fmt::format("there is no container {}{}", Quote(name), Suggest(name, containers.plain)));
    }
  }

  void CheckPort(const model::GamePort& port, const std::string& path,
                 const ContainerNames& containers) {
    const std::string& policy = model::kPortPolicyNames[static_cast<std::size_t>(port.policy)];
    const bool given = port.container_port != 0;
    if (!given && (port.policy == PortPolicy::kDynamic || port.policy == PortPolicy::kStatic))
      Add(path + ".containerPort", "is needed with the policy " + policy, CauseType::kRequired);
    if (given && port.policy == PortPolicy::kPassthrough)
      Add(path + ".containerPort", "cannot be given with the policy Passthrough",
          CauseType::kRequired);
    if (port.host_port != 0 && port.HasDynamicHostPort())
      Add(path + ".hostPort", "cannot be given with the policy " + policy, CauseType::kForbidden);
    if (port.HasDynamicHostPort() && !settings_.port_ranges.contains(port.range))
      Add(path + ".range",
          fmt::format("the controller has no port range {}; see --additional-port-ranges",
                      Quote(port.range)));
    if (!port.container.empty() && std::ranges::count(containers.long_running, port.container) == 0)
      Add(path + ".container", fmt::format("there is no container {}", Quote(port.container)));
  }

  const GameServerSettings& settings_;
  const CloudProduct& product_;
  kube::Violations found_;
};

}  // namespace

kube::Violations Validate(const Json& object, const GameServerSettings& settings,
                          const CloudProduct& product) {
  const auto found = Decode(object, [&](const Field& field) {
    return GameServerValidator(settings, product).Check(field);
  });
  if (found) return *found;
  return {{found.error().place, found.error().problem}};
}

}  // namespace scrim::gameserver
