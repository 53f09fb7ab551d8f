#include "app/controller/controller_options.h"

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

void ControllerOptions::AddTo(Flags& flags) {
  gateway.AddTo(flags);
  flags.Section("Leader election");
  flags.Add("--lease-name NAME", "Replicas that share this Lease share one writer",
            SetName(lease.name), lease.name);
  flags.Add("--lease-namespace NAME", "Where it is", SetName(lease.ns),
            "the Pod's or the context's");
}

Result<ControllerConfig> ControllerConfig::Load(const ControllerOptions& options, Files& files) {
  ASSIGN_OR_RETURN(gateway::Settings settings, options.gateway.Load(files));
  return ControllerConfig{options, std::move(settings)};
}

}  // namespace scrim::app
