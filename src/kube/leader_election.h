#pragma once

#include <functional>
#include <string>

#include "base/env.h"
#include "base/signal.h"
#include "kube/api.h"

namespace scrim::kube {

/// Competes for a Lease. At most one candidate leads at a time, as long as their clocks run at
/// about the same rate; they need not agree.
class LeaderElection : NonCopyable {
 public:
  /// A Lease that is made here has this label, by which a running Scrim can be recognised.
  static constexpr const char* kManagedByLabel = "app.kubernetes.io/managed-by";
  static constexpr const char* kManager = "scrim";

  static constexpr Duration kLeaseDuration = 15s;

  /// A leader that could not renew for this long steps down, well before another may take over.
  static constexpr Duration kRenewDeadline = 10s;
  static constexpr Duration kRetryPeriod = 2s;
  static constexpr Duration kAttemptTimeout = 5s;

  enum class Candidacy {
    kCompeting,
    kAbstaining,  // Until SetCompeting.
    kAssumed,     // It leads without a Lease, as a dry run must.
  };

  /// No other live candidate may have the same `identity`.
  LeaderElection(Env env, Api& api, Key lease, std::string identity,
                 Candidacy candidacy = Candidacy::kCompeting);

  /// Stepping back ends the lead at once, and lets the Lease run out.
  void SetCompeting(bool competing);

  bool leading() const { return leading_; }

  /// Runs whenever leading() has changed.
  Handle OnChange(Task task) { return changed_.Subscribe(std::move(task)); }

  /// Stops competing, and frees the Lease so that the next leader need not wait for it to expire.
  /// `done` runs later, whether or not that worked.
  void Resign(Task done);

 private:
  void TryToLead();
  void OnLease(const Reply& reply);
  void Claim(Verb verb, Json lease);
  void TryLater();
  void OnClaimed(Time sent, const Reply& reply);
  void SetLeading(bool leading);

  Env env_;
  Api& api_;
  Key key_;
  std::string identity_;
  Candidacy candidacy_;
  bool leading_ = false;
  Json written_;  // The Lease as our last write stored it; null if that failed.
  bool skipped_read_ = false;
  Json seen_spec_;
  Time seen_at_;  // When, by our own clock, the Lease last changed.
  Signal<> changed_;
  Handle pending_;
  Timer retry_;
  Timer deadline_;
};

}  // namespace scrim::kube
