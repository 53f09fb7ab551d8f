#include "app/controller/controller_options.h"

#include "base/error_list.h"
#include "kube/names.h"

namespace scrim::app {
namespace {

Flags::Setter SetName(std::string& name) {
  return [&name](const std::string& text) -> Result<void> {
    if (!kube::IsDnsLabel(text)) return Fail("{} is not a lower-case DNS label", Quote(text));
    name = text;
    return {};
  };
}

}  // namespace

Result<EnabledComponents> EnabledComponents::Parse(const std::string& list) {
  const Strings known{"gateway", "gameservers", "apiserver", "all"};
  const Strings names = Split(list, ',');
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      return Fail("unknown component {}{}", Quote(name), Suggest(name, known));
  }
  const auto has = [&names](const char* name) {
    return std::ranges::count(names, name) + std::ranges::count(names, "all") > 0;
  };
  return EnabledComponents{has("gateway"), has("gameservers"), has("apiserver")};
}

void ControllerOptions::AddTo(Flags& flags) {
  const auto enable = [this](const std::string& list) -> Result<void> {
    enabled = {false, false, false};  // After a mistake, no component asks for its own flags.
    ASSIGN_OR_RETURN(enabled, EnabledComponents::Parse(list));
    return {};
  };
  flags.Add("--enable LIST", "Which of gateway, gameservers and apiserver to run", enable, "all");
  flags.AddSwitch("--dry-run", "Log each write instead of making it, and take no Lease", dry_run);
  gateway.AddTo(flags);
  gameservers.AddTo(flags);
  flags.Section("Leader election");
  flags.Add("--lease-name NAME", "Replicas that share this Lease share one writer",
            SetName(lease.name), lease.name);
  flags.Add("--lease-namespace NAME", "Where it is", SetName(lease.ns),
            "the Pod's or the context's");
}

Result<ControllerConfig> ControllerConfig::Load(const ControllerOptions& options, Files& files) {
  ErrorList errors;
  ControllerConfig config{options, errors.Collect(options.gateway.Load(files)),
                          errors.Collect(options.gameservers.Load())};
  RETURN_IF_ERROR(errors.ToResult());
  if (options.enabled.gameservers && config.gateway.game_domain.empty())
    config.gateway.game_domain = gateway::kDefaultGameDomain;
  return config;
}

}  // namespace scrim::app
