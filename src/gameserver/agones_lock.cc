#include "gameserver/agones_lock.h"

namespace scrim::gameserver {
namespace {

/// A Lease runs out by our own clock, from when we saw it change. Only one that was already stale
/// by this much at first sight is judged by its holder's.
constexpr Duration kClockSkew = 5min;

}  // namespace

AgonesLock::AgonesLock(Env env, kube::Api& api, Task on_change)
    : env_(env),
      on_change_(std::move(on_change)),
      leases_(env, api, {{kube::kLeases, "", {.fields = "metadata.name=agones-controller-lock"}}},
              ReadLease),
      changes_(leases_.OnChange(std::bind_front(&AgonesLock::OnLease, this))),
      sync_(leases_.OnSync(on_change_)) {}

AgonesLock::Lease AgonesLock::ReadLease(const Field& object) {
  const Field spec = object["spec"];
  return {kube::ReadMeta(object), spec["holderIdentity"].String(),
          1s * spec["leaseDurationSeconds"].Int(15), spec["renewTime"].Moment()};
}

void AgonesLock::OnLease(const Lease* before, const Lease* after) {
  const Time now = env_.runtime.Now();
  if (after == nullptr) return Free(before->meta.key);
  const kube::Key& key = after->meta.key;
  const bool stale =
      before == nullptr && after->renewed.value_or(now) + after->duration + kClockSkew < now;
  if (after->holder.empty() || stale) return Free(key);
  if (!held_.contains(key)) {
    env_.log.Warn("Agones's controller {} holds the Lease {}, so GameServers are left to it",
                  after->holder, key.ToString());
  }
  held_[key] = env_.runtime.After(after->duration, [this, key] { Free(key); });
  on_change_();
}

void AgonesLock::Free(const kube::Key& key) {
  if (held_.erase(key) > 0) env_.log.Info("Agones no longer holds the Lease {}", key.ToString());
  on_change_();
}

}  // namespace scrim::gameserver
