#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/engine/step_context.h"

namespace scrim::scenarios {

/// A match whose game stopped before it was over.
struct Interruption {
  Duration requested_at{};
  kube::Key server;
  std::string cause;
  bool by_fault = false;
};

/// The matches that one load was granted. It watches their games, and ends each match on time by
/// having its game call Shutdown, or make the load's `release` call.
class RunningMatches : NonCopyable {
 public:
  /// The matches that have come to their end.
  struct Ended {
    std::int64_t served = 0;
    std::vector<Interruption> interrupted;
    std::optional<std::string> refused_release;  // What a sidecar said to that call.
  };

  /// `wake` runs when TakeEnded has something earlier than next_end.
  RunningMatches(StepContext& context, std::optional<http::Request> release, Task wake)
      : context_(context), release_(std::move(release)), wake_(std::move(wake)) {}

  /// Without `is_released`, the server is left as it is after `length`, and the match may be ended
  /// earlier by anything but a crash or a fault.
  void Start(Duration requested_at, const kube::Key& server, Duration length, bool is_released);

  /// Call this and Start from outside the loop.
  Ended TakeEnded();

  /// Nothing if no match is left to end.
  std::optional<Time> next_end() const;

 private:
  struct Match {
    Duration requested_at{};
    kube::Key server;
    bool is_released = true;
    bool decided = false;  // Whether it has counted as served or interrupted.
    int release_tries_left = 600;
    Handle game_exits;
  };

  Interruption Explain(const Match& match, const fakes::GameExit& exit);
  void End(Match match);
  bool Release(const kube::Key& key);

  StepContext& context_;
  std::optional<http::Request> release_;
  Task wake_;
  std::multimap<Time, Match> by_end_;
  std::vector<std::pair<Match, fakes::GameExit>> stopped_;
  Ended ended_;
};

}  // namespace scrim::scenarios
