#include <filesystem>

#include "app/controller/gateway_options.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/program.h"
#include "scenarios/render/rendering.h"

namespace scrim::cmd {
namespace {

Tls AbsolutePathsOf(const TlsFiles& files) {
  const auto absolute = [](const std::string& path) {
    std::error_code no_folder;
    return path.empty() ? path : std::filesystem::absolute(path, no_folder).string();
  };
  return {absolute(files.certificate), absolute(files.key), absolute(files.ca)};
}

}  // namespace

int RenderCommand(const Strings& arguments) {
  Strings paths;
  auto* format = scenarios::FormatAsTable;
  const auto set_format = [&format](const std::string& name) -> Result<void> {
    const std::map<std::string, decltype(format)> formats{{"table", scenarios::FormatAsTable},
                                                          {"json", scenarios::FormatAsJson},
                                                          {"envoy", scenarios::FormatAsBootstrap}};
    if (!formats.contains(name)) return Fail("{} is not one of table, json, envoy", Quote(name));
    format = formats.at(name);
    return {};
  };
  app::GatewayOptions options;
  Flags flags("scrim render",
              "Shows what the gateway makes of manifests or a `kubectl get` dump.\nUnless given, "
              "the namespaces and the source of endpoints are those that the input holds.");
  flags.AddArguments("FILE", "Files or folders of YAML or JSON; - is standard input", paths);
  flags.Add("-o,--output FORMAT", "table, json (xDS resources) or envoy (a static bootstrap)",
            set_format, "table");
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;

  io::DiskFiles files;
  const auto rendering = options.Load(files).and_then([&](gateway::GatewaySettings settings) {
    // Any of the files may hold a private key, so the output only names them.
    settings.certificates = {AbsolutePathsOf(options.upstream), AbsolutePathsOf(options.internal),
                             AbsolutePathsOf(options.external), true};
    return scenarios::RenderGateway(
        files, paths, settings,
        {!flags.Given("--gateway-namespace"), !flags.Given("--endpoints-source")});
  });
  if (!rendering) return io::ReportError(rendering.error(), io::kExitBadUsage);
  if (format != scenarios::FormatAsTable) {
    for (const std::string& note : rendering->notes) io::PrintToStderr(note + "\n");
  }
  const Result<void> printed = io::Print(format(*rendering));
  return printed ? 0 : io::ReportError(printed.error(), io::kExitJobFailed);
}

}  // namespace scrim::cmd
