#include "kube/leader_election.h"

#include "kube/meta.h"

namespace scrim::kube {
namespace {

constexpr Gauge kLeader{"scrim_leader", "1 while this replica holds the Lease."};

struct LeaseSpec {
  std::string holder;
  Duration duration{};
  int transitions = 0;
};

LeaseSpec SpecOf(const Json& lease) {
  const auto read = [](const Field& spec) {
    return LeaseSpec{spec["holderIdentity"].String(), 1s * spec["leaseDurationSeconds"].Int(),
                     spec["leaseTransitions"].Int()};
  };
  return Decode(At(lease, {"spec"}), read).value_or(LeaseSpec());
}

}  // namespace

LeaderElection::LeaderElection(Env env, Api& api, Key lease, std::string identity,
                               Candidacy candidacy)
    : env_(env),
      api_(api),
      key_(std::move(lease)),
      identity_(std::move(identity)),
      candidacy_(candidacy),
      leading_(candidacy == Candidacy::kAssumed) {
  env_.metrics.Set(kLeader, 0, {{"lease", key_.name}});
  if (candidacy == Candidacy::kCompeting) TryToLead();
}

void LeaderElection::SetCompeting(bool competing) {
  const Candidacy candidacy = competing ? Candidacy::kCompeting : Candidacy::kAbstaining;
  if (candidacy == candidacy_) return;
  candidacy_ = candidacy;
  if (competing) return TryToLead();
  retry_ = {};
  pending_ = {};
  SetLeading(false);
}

void LeaderElection::TryToLead() {
  // A request on a dead connection must not use up the time that is left to renew.
  retry_ = env_.runtime.After(kAttemptTimeout, [this] { TryToLead(); });
  // A leader renews without a read. If another has written since, that gets a conflict.
  Json written = std::exchange(written_, nullptr);
  skipped_read_ = leading_ && !written.is_null();
  if (skipped_read_) return Claim(Verb::kUpdate, std::move(written));
  pending_ =
      api_.Send({.resource = kLeases, .key = key_}, [this](const Reply& reply) { OnLease(reply); });
}

void LeaderElection::OnLease(const Reply& reply) {
  if (!reply) {
    if (reply.error().code == Status::kNotFound) {
      Json lease = NewObject(kLeases, key_);
      lease["metadata"]["labels"][kManagedByLabel] = kManager;
      return Claim(Verb::kCreate, std::move(lease));
    }
    env_.log.Warn("cannot read the Lease {}: {}", key_.ToString(), reply.error().message);
    return TryLater();
  }
  if (const Json& spec = At(*reply, {"spec"}); spec != seen_spec_) {
    seen_spec_ = spec;
    seen_at_ = env_.runtime.Now();
  }
  const LeaseSpec spec = SpecOf(*reply);
  const bool free = spec.holder.empty() || env_.runtime.Now() >= seen_at_ + spec.duration;
  if (spec.holder == identity_ || free) return Claim(Verb::kUpdate, *reply);
  SetLeading(false);
  TryLater();
}

void LeaderElection::Claim(Verb verb, Json lease) {
  const Time sent = env_.runtime.Now();
  const LeaseSpec before = SpecOf(lease);
  Json& spec = lease["spec"];
  spec["renewTime"] = FormatMicroTime(sent);
  spec["leaseDurationSeconds"] = kLeaseDuration / 1s;
  if (before.holder != identity_) {
    spec["holderIdentity"] = identity_;
    spec["acquireTime"] = FormatMicroTime(sent);
    spec["leaseTransitions"] = verb == Verb::kCreate ? 0 : before.transitions + 1;
  }
  const Key key{key_.ns, verb == Verb::kCreate ? "" : key_.name};
  pending_ = api_.Send({.verb = verb, .resource = kLeases, .key = key, .body = std::move(lease)},
                       [this, sent](const Reply& reply) { OnClaimed(sent, reply); });
}

void LeaderElection::OnClaimed(Time sent, const Reply& reply) {
  if (skipped_read_ && (Failed(reply, Status::kConflict) || Failed(reply, Status::kNotFound)))
    return TryToLead();
  // The others count from when they see the write, which is never before we sent it.
  const Duration left = sent + kRenewDeadline - env_.runtime.Now();
  if (reply && left > 0s) {
    written_ = *reply;
    deadline_ = env_.runtime.After(left, [this] { SetLeading(false); });
    SetLeading(true);
  } else if (!reply && reply.error().code != Status::kConflict) {
    env_.log.Warn("cannot write the Lease {}: {}", key_.ToString(), reply.error().message);
  }
  TryLater();
}

void LeaderElection::TryLater() {
  retry_ = env_.runtime.After(env_.runtime.Between(kRetryPeriod, kRetryPeriod * 6 / 5),
                              [this] { TryToLead(); });
}

void LeaderElection::SetLeading(bool leading) {
  if (leading == leading_) return;
  leading_ = leading;
  env_.metrics.Set(kLeader, leading ? 1 : 0, {{"lease", key_.name}});
  env_.log.Info("{} {} the Lease {}", identity_, leading ? "holds" : "no longer holds",
                key_.ToString());
  if (!leading) env_.log.NoteRareBranch(RareBranch::kLeadLost);
  changed_.Emit();
}

void LeaderElection::Resign(Task done) {
  if (candidacy_ == Candidacy::kAssumed) {
    pending_ = env_.runtime.After(0s, std::move(done));
    return;
  }
  retry_ = {};
  SetLeading(false);
  // A claim may be in flight, so ask the server whether the Lease is ours.
  const Json patch = {{{"op", "test"}, {"path", "/spec/holderIdentity"}, {"value", identity_}},
                      {{"op", "remove"}, {"path", "/spec/holderIdentity"}}};
  pending_ = api_.Send({.verb = Verb::kJsonPatch, .resource = kLeases, .key = key_, .body = patch},
                       [done = std::move(done)](const Reply& /*reply*/) { done(); });
}

}  // namespace scrim::kube
