#include <filesystem>
#include <iostream>

#include "base/flags.h"
#include "base/yaml/writer.h"
#include "commands.h"
#include "io/http/beast_server.h"
#include "io/loop/real_process.h"
#include "io/os/disk_files.h"
#include "io/os/free_port.h"
#include "io/os/private_file.h"
#include "io/os/program.h"
#include "io/os/secret.h"
#include "kube/manifest.h"
#include "scenarios/local/local_cluster.h"
#include "terminal.h"

namespace scrim::cmd {
namespace {

constexpr Duration kExitTimeout = 5s;

struct UpOptions {
  Strings paths;
  std::string command;
  std::string kubeconfig = "scrim.kubeconfig";
  std::int64_t port = 16443;
  std::int64_t first_sdk_port = 30000;
  app::ControllerOptions controller{.enabled = {.gateway = false}};

  void AddTo(Flags& flags) {
    app::GameServerOptions& games = controller.gameservers;
    flags.AddArguments("FILE", "Manifests to start with: files or folders", paths, false);
    flags.Add("--exec COMMAND", "Run each game as this shell command, with GAME_PORT set", command);
    flags.Add("--kubeconfig FILE", "Write it here; it is removed at the end", kubeconfig);
    flags.Add("--port PORT", "The API's; if not given, the first that is free", port, 1, 65535);
    flags.Add("--min-port PORT", "The first for games", games.min_port, 1, 65535);
    flags.Add("--max-port PORT", "The last", games.max_port, 1, 65535);
    flags.Add("--first-sdk-port PORT", "Each sidecar takes three free ones from here",
              first_sdk_port, 1024, 60000);
    games.settings.gates.AddTo(flags);
  }

  Result<void> Complete(const Flags& flags) {
    if (flags.Given("--exec") && Trim(command).empty()) return Fail("--exec needs a command");
    if (flags.Given("--first-sdk-port") && command.empty())
      return Fail("--first-sdk-port needs --exec");
    if (kubeconfig.empty() || kubeconfig == "-") return Fail("--kubeconfig needs a file");
    std::error_code no_folder;
    kubeconfig = std::filesystem::absolute(kubeconfig, no_folder);
    while (!flags.Given("--port") && io::IsPortTaken(static_cast<int>(port))) ++port;
    return {};
  }

  Result<std::optional<scenarios::ProcessContainerRuntime::Options>> ProcessRuntimeOptions() const {
    if (command.empty()) return std::nullopt;
    const std::string sidecar = io::ProgramFolder() + "/scrim-sidecar";
    if (access(sidecar.c_str(), X_OK) != 0)
      return Fail("--exec needs {}, which `make` builds", sidecar);
    return scenarios::ProcessContainerRuntime::Options{
        sidecar, [this](const std::string& /*ns*/) { return kubeconfig; }, command, first_sdk_port};
  }
};

std::string Kubeconfig(const HostPort& address, const Tls& tls, const std::string& token) {
  const auto named = [](const char* key, const Json& value) {
    return Json::array({{{"name", "scrim"}, {key, value}}});
  };
  const Json cluster = {{"server", "https://" + address.ToString()},
                        {"certificate-authority-data", EncodeBase64(tls.certificate)}};
  return "# Written by scrim up, and good for as long as that runs.\n" +
         WriteYaml({{"apiVersion", "v1"},
                    {"kind", "Config"},
                    {"current-context", "scrim"},
                    {"clusters", named("cluster", cluster)},
                    {"users", named("user", {{"token", token}})},
                    {"contexts", named("context", {{"cluster", "scrim"}, {"user", "scrim"}})}});
}

Result<void> RunLocally(const UpOptions& options) {
  io::DiskFiles files;
  std::vector<Document> manifests;
  RETURN_IF_ERROR(kube::ReadAllManifests(files, options.paths, [&manifests](Document document) {
    manifests.push_back(std::move(document));
    return Result<void>();
  }));
  ASSIGN_OR_RETURN(const auto config, app::ControllerConfig::Load(options.controller, files));
  ASSIGN_OR_RETURN(const auto processes, options.ProcessRuntimeOptions());
  ASSIGN_OR_RETURN(const std::string token, io::RandomSecret());
  ASSIGN_OR_RETURN(const Tls tls, io::LoopbackCertificate());

  io::AsioLoop loop;
  io::RealProcess process(loop);
  const Handle signals = process.OnTermination([&process] { process.Exit({}); });
  PlainTextLog log;
  scenarios::LocalCluster cluster(loop, log, files, config, processes, token);
  const HostPort address{"127.0.0.1", static_cast<int>(options.port)};
  ASSIGN_OR_RETURN(const Handle https, io::ServeHttps(loop, address, tls, cluster.api()));
  ASSIGN_OR_RETURN(const Handle kubeconfig,
                   io::WritePrivateFile(options.kubeconfig, Kubeconfig(address, tls, token)));
  for (const Document& manifest : manifests) {
    RETURN_IF_ERROR(cluster.Create(manifest));
  }

  log.Info("The cluster is up{}. Ctrl-C ends it. In another terminal:",
           processes ? "" : ", with simulated games that answer no packets");
  std::cout << "export KUBECONFIG=" << ForShell(options.kubeconfig) << "\n" << std::flush;
  RETURN_IF_ERROR(process.Run());
  cluster.Stop(kExitTimeout);
  return {};
}

}  // namespace

int UpCommand(const Strings& arguments) {
  UpOptions options;
  Flags flags("scrim up",
              "Runs the controller and a Kubernetes API on this machine, with no cluster.");
  options.AddTo(flags);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  const Result<void> ran = options.Complete(flags).and_then([&] { return RunLocally(options); });
  return ran ? 0 : io::ReportError(ran.error(), io::kExitBadUsage);
}

}  // namespace scrim::cmd
