#include "app/process/log_level.h"

namespace scrim::app {

std::optional<Severity> ParseLogLevel(std::string_view level) {
  const std::string word = Lowercase(level);
  if (word == "trace" || word == "debug") return Severity::kDebug;
  if (word == "info" || word.empty()) return Severity::kInfo;
  if (word == "warn" || word == "warning") return Severity::kWarning;
  if (word == "error" || word == "fatal" || word == "panic") return Severity::kError;
  return std::nullopt;
}

void AddLogLevelFlag(Flags& flags, Severity& least) {
  const auto set = [&least](const std::string& text) -> Result<void> {
    const std::optional<Severity> level = ParseLogLevel(text);
    if (!level) return Fail("{} is not debug, info, warn or error", Quote(text));
    least = *level;
    return {};
  };
  flags.Add("--log-level LEVEL", "debug, info, warn or error", set, std::string(NameOf(least)));
  flags.FallBackToEnvironment("LOG_LEVEL");
}

}  // namespace scrim::app
