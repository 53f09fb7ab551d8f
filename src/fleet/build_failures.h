#pragma once

#include "fleet/fleet_snapshot.h"

namespace scrim::fleet {

/// Judges whether a set's servers keep failing after Ready. They do once a quarter of them have
/// failed, and two that were made after the first failure: one incident, such as a node's reboot,
/// cannot cause that. It is over when the set has served for a trial period, longer than any of
/// those servers lived, without a quarter of them failing.
class BuildFailures {
 public:
  /// The failure of an older server does not count against its build.
  static constexpr Duration kMaxLife = 6min;

  /// Call this for each change to a server of the set. `servers` already holds the change.
  void OnServerChange(const model::GameServer& before, const model::GameServer& after,
                      const SetServers& servers, bool node_is_down, Time now);

  /// Call this when the set's stored failure changes: it may be another leader's verdict.
  void OnRecordChange(const std::optional<model::BuildFailure>& stored);

  /// Fills in the snapshot's `build_failure` and `trial_end`.
  void FillSnapshot(Time now, SetSnapshot& set_snapshot);

 private:
  /// What has happened since a first failure.
  struct Counts {
    Time first_failure;
    Time last_failure;
    Duration longest_life{};
    int failed = 0;
    int failed_replacements = 0;
    int finished_matches = 0;
  };

  void CountFailure(const model::GameServer& server, std::string why, int healthy, Time now);
  void AdvanceTrial(int healthy, Time now);

  std::optional<Counts> counts_;
  std::optional<model::BuildFailure> failure_;
  std::optional<Time> trial_start_;
};

}  // namespace scrim::fleet
