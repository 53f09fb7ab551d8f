#include "app/sidecar/mode.h"
#include "sdk/conformance.h"
#include "sdk/local_record.h"

namespace scrim::app {
namespace {

/// Reading again also sees an editor's rename, a swapped link and a folder shared with a container.
constexpr Duration kFilePeriod = 200ms;

class LocalMode final : public Mode {
 public:
  LocalMode(const Sidecar::Parts& parts, const SidecarOptions& options, FilteredLog& log)
      : parts_(parts),
        options_(options),
        log_(log),
        record_(parts.env.runtime, FirstServer()),
        service_(parts.env, record_, options.gates, Severity::kInfo) {
    if (!options.test.empty()) conformance_.emplace(service_, record_, options.test);
    if (!options.sdk_name.empty()) log.Info("the SDK under test is {}", options.sdk_name);
    if (options.timeout_seconds > 0)
      timeout_ = parts.env.runtime.After(1s * options.timeout_seconds, [this] { Terminate(); });
  }

  void Start(const Open& open) {
    if (!options_.file.empty()) {
      if (Result<void> loaded = Reload(); !loaded) return parts_.process.Exit(std::move(loaded));
      ReloadLater();
    }
    open(service_);
  }

  void Terminate() override {
    parts_.process.Exit(conformance_ ? conformance_->Check() : Result<void>());
  }

 private:
  model::GameServer FirstServer() const {
    model::GameServer server = sdk::DefaultLocalServer(parts_.env.runtime.Now());
    // An SDK under test must then have read it, to set it as an annotation.
    if (!options_.test.empty()) server.meta.uid = std::to_string(parts_.env.runtime.Random() >> 1);
    return server;
  }

  /// Does nothing if the file is as it was.
  Result<void> Reload() {
    ASSIGN_OR_RETURN(std::string text, parts_.files.Read(options_.file));
    if (std::exchange(text_, text) == text) return {};
    ASSIGN_OR_RETURN(model::GameServer server,
                     sdk::ReadLocalServer(options_.file, std::move(text)));
    log_.Info("the GameServer is now as {} says", options_.file);
    if (const std::string& level = server.spec.sdk_server.log_level; !level.empty())
      log_.SetLeast(ParseLogLevel(level).value_or(Severity::kInfo));
    record_.Replace(std::move(server));
    return {};
  }

  void ReloadLater() {
    reload_ = parts_.env.runtime.After(kFilePeriod, [this] {
      const Result<void> loaded = Reload();
      const std::string problem = loaded ? "" : loaded.error().message;
      if (std::exchange(problem_, problem) != problem && !loaded)
        log_.Write(Severity::kError, "keeping the last good GameServer: " + problem);
      ReloadLater();
    });
  }

  const Sidecar::Parts& parts_;
  const SidecarOptions& options_;
  FilteredLog& log_;
  sdk::LocalRecord record_;
  sdk::Service service_;
  std::optional<sdk::Conformance> conformance_;
  std::optional<std::string> text_;
  std::string problem_;
  Timer reload_;
  Timer timeout_;
};

}  // namespace

std::unique_ptr<Mode> RunLocally(const Sidecar::Parts& parts, const SidecarOptions& options,
                                 FilteredLog& log, const Mode::Open& open) {
  auto mode = std::make_unique<LocalMode>(parts, options, log);
  mode->Start(open);
  return mode;
}

}  // namespace scrim::app
