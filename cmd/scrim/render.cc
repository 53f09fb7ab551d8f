#include <filesystem>

#include "app/controller/gateway_options.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/program.h"
#include "scenarios/render/rendering.h"

namespace scrim::cmd {
namespace {

Tls PathsOf(const TlsFiles& files) {
  const auto absolute = [](const std::string& path) {
    std::error_code no_folder;
    return path.empty() ? path : std::filesystem::absolute(path, no_folder).string();
  };
  return {absolute(files.certificate), absolute(files.key), absolute(files.ca)};
}

}  // namespace

int Render(const Strings& arguments) {
  Strings paths;
  auto* format = scenarios::AsTable;
  const auto set_format = [&format](const std::string& name) -> Result<void> {
    const std::map<std::string, decltype(format)> formats{{"table", scenarios::AsTable},
                                                          {"json", scenarios::AsJson},
                                                          {"envoy", scenarios::AsBootstrap}};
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
  if (const auto status = io::ParseOrExit(flags, arguments)) return *status;

  io::DiskFiles files;
  const auto rendering = options.Load(files).and_then([&](gateway::Settings settings) {
    // Any of the files may hold a private key, so the output only names them.
    settings.certificates = {PathsOf(options.upstream), PathsOf(options.internal),
                             PathsOf(options.external), true};
    return scenarios::Render(
        files, paths, settings,
        {!flags.Given("--gateway-namespace"), !flags.Given("--endpoints-source")});
  });
  if (!rendering) return io::Report(rendering.error(), io::kBadUsage);
  if (format != scenarios::AsTable) {
    for (const std::string& note : rendering->notes) io::PrintToStderr(note + "\n");
  }
  const Result<void> printed = io::Print(format(*rendering));
  return printed ? 0 : io::Report(printed.error(), io::kJobFailed);
}

}  // namespace scrim::cmd
