#include "app/controller/gateway_options.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/program.h"
#include "scenarios/render/diff.h"

namespace scrim::cmd {
namespace {

Tls PathsOf(const TlsFiles& files) { return {files.certificate, files.key, files.ca}; }

int PrintAndExitWith(const std::string& text, int status) {
  const Result<void> printed = io::Print(text);
  return printed ? status : io::ReportError(printed.error(), io::kExitJobFailed);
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
  std::string old_path;
  flags.Add("--diff OLD",
            "Show what differs from saved output or older manifests; exit with 1 if any", old_path);
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;

  if (flags.Given("--diff") && flags.Given("--output"))
    return io::ReportError({"--output cannot stand beside --diff, which follows OLD's format"},
                           io::kExitBadUsage);
  if (flags.Given("--diff") && (old_path.empty() || old_path == "-"))
    return io::ReportError({"--diff needs a file or a folder"}, io::kExitBadUsage);

  io::DiskFiles files;
  const auto render = [&](const Strings& manifests) {
    return options.Load(files).and_then([&](gateway::GatewaySettings settings) {
      // Any of the files may hold a private key, so the output only names them.
      settings.certificates = {PathsOf(options.upstream), PathsOf(options.internal),
                               PathsOf(options.external), true};
      return scenarios::RenderGateway(
          files, manifests, settings,
          {!flags.Given("--gateway-namespace"), !flags.Given("--endpoints-source")});
    });
  };
  const auto rendering = render(paths);
  if (!rendering) return io::ReportError(rendering.error(), io::kExitBadUsage);
  if (format != scenarios::FormatAsTable || !old_path.empty()) {
    for (const std::string& note : rendering->notes) io::PrintToStderr(note + "\n");
  }
  if (old_path.empty()) return PrintAndExitWith(format(*rendering), 0);
  const Result<Strings> differences = scenarios::DiffRendering(
      files, old_path, *rendering, [&](const std::string& path) { return render({path}); });
  if (!differences) return io::ReportError(differences.error(), io::kExitBadUsage);
  if (differences->empty()) return 0;
  return PrintAndExitWith(Join(*differences, "\n") + "\n", io::kExitJobFailed);
}

}  // namespace scrim::cmd
