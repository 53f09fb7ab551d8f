#include "scenarios/simulation/sidecar_options_cache.h"

namespace scrim::scenarios {

Result<app::SidecarOptions> SidecarOptionsCache::Parse(const Strings& arguments,
                                                       const StringMap& environment) {
  constexpr std::size_t kMaxEntries = 100;
  constexpr const char* kNameVariable = "GAMESERVER_NAME";
  constexpr const char* kNamespaceVariable = "POD_NAMESPACE";

  CommandLine command_line{arguments, environment};
  StringMap& shared_variables = command_line.second;
  shared_variables.erase(kNameVariable);
  shared_variables.erase(kNamespaceVariable);
  auto found = parsed_.find(command_line);
  if (found == parsed_.end()) {
    app::SidecarOptions options;
    Flags flags("scrim-sidecar", "");
    options.AddTo(flags);
    RETURN_IF_ERROR(flags.Parse(arguments, shared_variables));
    if (parsed_.size() == kMaxEntries) parsed_.clear();
    Parsed parsed{options, flags.Given("--gameserver-name"), flags.Given("--pod-namespace")};
    found = parsed_.emplace(std::move(command_line), std::move(parsed)).first;
  }

  const Parsed& parsed = found->second;
  app::SidecarOptions options = parsed.options;
  if (!parsed.has_name_flag) options.server.name = ValueOf(environment, kNameVariable);
  if (!parsed.has_namespace_flag) options.server.ns = ValueOf(environment, kNamespaceVariable);
  RETURN_IF_ERROR(options.Check());
  return options;
}

}  // namespace scrim::scenarios
