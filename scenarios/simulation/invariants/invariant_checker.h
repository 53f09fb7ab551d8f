#pragma once

#include <optional>
#include <string>

#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {

/// Passes the events of a run to each invariant, and keeps the first violation.
class InvariantChecker {
 public:
  void Add(std::unique_ptr<Invariant> invariant) { invariants_.push_back(std::move(invariant)); }

  void AfterWrite(const fakes::StoreChange& change);
  void AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push);

  void AfterAllocation(const AnsweredAllocation& allocation);
  void AfterSdkCall(const SdkCall& call);

  /// Runs the loop until every CheckSteadyState passes, for ten minutes at most. Then it calls
  /// `restart`, and runs the loop for two more seconds.
  /// `wait_until` runs the loop, and returns early after a violation.
  void AwaitSteadyState(const Runtime& loop, const std::function<void(Time)>& wait_until,
                        const Task& restart);

  const std::optional<std::string>& violation() const { return violation_; }

 private:
  template <typename Check>
  std::optional<std::string> FirstViolation(Check check);

  std::vector<std::unique_ptr<Invariant>> invariants_;
  std::optional<std::string> violation_;
};

}  // namespace scrim::scenarios
