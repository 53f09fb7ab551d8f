#pragma once

#include <optional>
#include <string>

#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {

/// Holds a run to its invariants, and keeps the first violation.
class Referee {
 public:
  void Add(std::unique_ptr<Invariant> invariant) { invariants_.push_back(std::move(invariant)); }

  void AfterWrite(const fakes::Change& change);
  void AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push);

  void AfterAllocation(const Allocation& allocation);
  void AfterSdkCall(const SdkCall& call);

  /// Runs the loop until all that must hold at rest does, for ten minutes at most. Then it calls
  /// `restart`, and runs a moment longer.
  void AwaitRest(EventLoop& loop, const Task& restart);

  const std::optional<std::string>& violation() const { return violation_; }

 private:
  template <typename Check>
  std::optional<std::string> FirstFailure(Check check);

  std::vector<std::unique_ptr<Invariant>> invariants_;
  std::optional<std::string> violation_;
};

}  // namespace scrim::scenarios
