#include "app/sidecar/sidecar_mode.h"
#include "sdk/conformance_check.h"
#include "sdk/local_game_server_store.h"

namespace scrim::app {
namespace {

/// Polling also notices an editor's rename, a swapped link and a change in a container's mount.
constexpr Duration kFilePollPeriod = 200ms;

class LocalMode final : public SidecarMode {
 public:
  LocalMode(const Sidecar::Dependencies& dependencies, const SidecarOptions& options,
            FilteredLog& log)
      : dependencies_(dependencies),
        options_(options),
        log_(log),
        store_(dependencies.env.runtime, InitialServer()),
        service_(dependencies.env, store_, options.gates, Severity::kInfo) {
    if (!options.test.empty()) conformance_.emplace(service_, store_, options.test);
    if (!options.sdk_name.empty()) log.Info("the SDK under test is {}", options.sdk_name);
    if (options.timeout_seconds > 0)
      timeout_ =
          dependencies.env.runtime.After(1s * options.timeout_seconds, [this] { Terminate(); });
  }

  void Start(const OpenPorts& open_ports) {
    if (!options_.file.empty()) {
      if (Result<void> loaded = Reload(); !loaded)
        return dependencies_.process.Exit(std::move(loaded));
      ReloadLater();
    }
    open_ports(service_);
  }

  void Terminate() override {
    dependencies_.process.Exit(conformance_ ? conformance_->Check() : Result<void>());
  }

 private:
  model::GameServer InitialServer() const {
    model::GameServer server = sdk::DefaultLocalServer(dependencies_.env.runtime.Now());
    // A random uid proves that the SDK under test has read it, when it sets it as an annotation.
    if (!options_.test.empty())
      server.meta.uid = std::to_string(dependencies_.env.runtime.Random() >> 1);
    return server;
  }

  /// Does nothing if the file is unchanged.
  Result<void> Reload() {
    ASSIGN_OR_RETURN(std::string text, dependencies_.files.Read(options_.file));
    if (last_file_text_ == text) return {};
    last_file_text_ = text;
    ASSIGN_OR_RETURN(model::GameServer server,
                     sdk::ReadLocalServer(options_.file, std::move(text)));
    log_.Info("the GameServer is now as {} says", options_.file);
    if (const std::string& level = server.spec.sdk_server.log_level; !level.empty())
      log_.SetLeast(ParseLogLevel(level).value_or(Severity::kInfo));
    store_.Replace(std::move(server));
    return {};
  }

  void ReloadLater() {
    reload_ = dependencies_.env.runtime.After(kFilePollPeriod, [this] {
      const Result<void> loaded = Reload();
      const std::string problem = loaded ? "" : loaded.error().message;
      if (!loaded && problem != last_error_)
        log_.Write(Severity::kError, "keeping the last good GameServer: " + problem);
      last_error_ = problem;
      ReloadLater();
    });
  }

  const Sidecar::Dependencies& dependencies_;
  const SidecarOptions& options_;
  FilteredLog& log_;
  sdk::LocalGameServerStore store_;
  sdk::SdkService service_;
  std::optional<sdk::ConformanceCheck> conformance_;
  std::optional<std::string> last_file_text_;
  std::string last_error_;
  Timer reload_;
  Timer timeout_;
};

}  // namespace

std::unique_ptr<SidecarMode> RunLocally(const Sidecar::Dependencies& dependencies,
                                        const SidecarOptions& options, FilteredLog& log,
                                        const SidecarMode::OpenPorts& open_ports) {
  auto mode = std::make_unique<LocalMode>(dependencies, options, log);
  mode->Start(open_ports);
  return mode;
}

}  // namespace scrim::app
