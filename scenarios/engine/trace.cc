#include "scenarios/engine/trace.h"

#include <algorithm>

namespace scrim::scenarios {

void Trace::SetClock(const Runtime& clock, Time zero) {
  clock_ = &clock;
  zero_ = zero;
}

void Trace::Note(std::string_view event, const Json& fields) {
  if (!options_.keep_lines) return;
  // Time and event lead each line, where sorted keys would bury them.
  lines_ += fmt::format(R"({{"at_us":{},"event":"{}",{})", Elapsed() / 1us, event,
                        Dump(fields).substr(1)) +
            "\n";
}

void Trace::NoteWrite(const fakes::Change& change) {
  const char* verb = change.before == nullptr ? "create" : "update";
  if (change.after == nullptr) verb = "delete";
  const std::string kind = Lowercase(change.kind->resource.kind);
  const std::string& state = StringAt(change.object(), {"status", "state"});
  if (!change.Is(kube::kLeases) && !change.Is(kube::kEvents))
    Remember(fmt::format("{} {}d {} {}{}", change.user, verb, kind, change.key.ToString(),
                         state.empty() ? "" : ": " + state));
  if (!options_.keep_lines) return;
  Json fields = {
      {"user", change.user}, {"verb", verb}, {"kind", kind}, {"name", change.key.ToString()}};
  const auto shown = [this](const Json& object) { return RedactionOf().Apply(object, stand_in_); };
  if (change.before == nullptr) {
    fields["object"] = shown(*change.after);
  } else if (change.after != nullptr) {
    const Json before = shown(*change.before);
    fields["diff"] = Json::diff(before, shown(*change.after));
  }
  Note("write", fields);
}

void Trace::NotePush(const std::string& proxy, const fakes::Push& push) {
  if (push.rejection) Remember(fmt::format("{} rejected its {}", proxy, xds::NameOf(push.type)));
  if (!options_.keep_lines) return;
  Json fields = {{"proxy", proxy},
                 {"type", xds::NameOf(push.type)},
                 {"version", push.version},
                 {"resources", push.names}};
  if (!push.removed.empty()) fields["removed"] = push.removed;
  if (push.rejection) fields["rejected"] = *push.rejection;
  Note("push", fields);
}

void Trace::NoteFault(const std::string& description) {
  Remember("fault: " + description);
  Note("fault", {{"fault", description}});
}

void Trace::NoteGuess(const std::string& description) {
  guesses_.push_back(description);
  Note("guess", {{"guess", description}});
}

fakes::SimulatedProcess::Writer Trace::LogOf(std::string process) {
  return [this, process = std::move(process)](Severity severity, std::string_view message) {
    if (severity == Severity::kDebug && std::ranges::count(kRareNames, message) > 0)
      NoteReached(message);
    if (severity > Severity::kInfo) Remember(fmt::format("{}: {}", process, message));
    if (!options_.keep_lines) return;
    Note("log", {{"process", process}, {"level", NameOf(severity)}, {"message", message}});
  };
}

void Trace::Remember(const std::string& words) {
  constexpr std::size_t kKept = 8;
  if (Elapsed() < 0s) return;
  if (recent_.size() == kKept) recent_.pop_front();
  recent_.push_back(fmt::format(
      "{:>9}  {}", FormatDuration(std::chrono::floor<std::chrono::milliseconds>(Elapsed())),
      OneLine(words)));
}

}  // namespace scrim::scenarios
