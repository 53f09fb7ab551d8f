#pragma once

#include <deque>
#include <set>
#include <string>

#include "base/json.h"
#include "base/log.h"
#include "base/runtime.h"
#include "fakes/kube/object_store.h"
#include "fakes/runtime/simulated_process.h"
#include "fakes/xds/fake_proxy.h"
#include "scenarios/engine/redaction.h"

namespace scrim::scenarios {

struct TraceOptions {
  bool keep_lines = false;
  bool redact = true;  // The lines, and the messages of steps.
};

/// What happened in one run: all of it as JSON lines, if asked, and always the last few events in
/// words, for a failure's report.
class Trace : Pinned {
 public:
  explicit Trace(TraceOptions options = {}) : options_(options) {}

  /// What this run may show.
  Redaction RedactionOf(Redaction::Subject subject = Redaction::Subject::kObject) const {
    return options_.redact ? Redaction(subject) : Redaction();
  }

  /// Times count from `zero`; what comes before is the world's start-up. The clock must outlive
  /// the calls below.
  void SetClock(const Runtime& clock, Time zero);
  Duration Elapsed() const { return clock_->Now() - zero_; }

  void Note(std::string_view event, const Json& fields);
  void NoteWrite(const fakes::Change& change);
  void NotePush(const std::string& proxy, const fakes::Push& push);
  void NoteFault(const std::string& description);

  /// Of an object that the scenario lacks and that was made up.
  void NoteGuess(const std::string& description);
  const Strings& guesses() const { return guesses_; }

  /// Of a kind of fault, a rare branch or an excuse.
  void NoteReached(std::string_view name) { reached_.emplace(name); }
  const std::set<std::string>& reached() const { return reached_; }

  /// The log of a process.
  fakes::SimulatedProcess::Writer LogOf(std::string process);

  std::string TakeLines() { return std::move(lines_); }
  Strings Recent() const { return {recent_.begin(), recent_.end()}; }

 private:
  void Remember(const std::string& words);

  TraceOptions options_;
  StandIn stand_in_ = NumberedStandIns();
  const Runtime* clock_ = nullptr;
  Time zero_;
  std::string lines_;
  Strings guesses_;
  std::set<std::string> reached_;
  std::deque<std::string> recent_;
};

}  // namespace scrim::scenarios
