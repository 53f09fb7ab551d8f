#include "gameserver/agones_lock.h"

namespace scrim::gameserver {
namespace {

/// A Lease expires by our own clock, counted from when we saw it change. Its `renewTime` is trusted
/// only if the Lease had been expired for this long when we first saw it.
constexpr Duration kClockSkew = 5min;

}  // namespace

AgonesLock::AgonesLock(Env env, kube::Api& api, Task on_change)
    : env_(env),
      api_(api),
      on_change_(std::move(on_change)),
      leases_(env, api, {{kube::kLeases, "", {.fields = "metadata.name=agones-controller-lock"}}},
              ReadLease),
      changes_(leases_.OnChange(std::bind_front(&AgonesLock::OnLease, this))),
      sync_(leases_.OnSync(on_change_)) {}

AgonesLock::AgonesLease AgonesLock::ReadLease(const Field& object) {
  const Field spec = object["spec"];
  return {kube::ReadMeta(object), spec["holderIdentity"].String(),
          1s * spec["leaseDurationSeconds"].Int(15), spec["renewTime"].AsTime()};
}

void AgonesLock::OnLease(const AgonesLease* before, const AgonesLease* after) {
  const Time now = env_.runtime.Now();
  if (after == nullptr) return MarkFree(before->meta.key);
  const kube::Key& key = after->meta.key;
  const bool stale =
      before == nullptr && after->renewed.value_or(now) + after->duration + kClockSkew < now;
  if (after->holder.empty() || stale) return MarkFree(key);
  if (!held_.contains(key)) {
    env_.log.Warn("Agones's controller {} holds the Lease {}, so GameServers are left to it",
                  after->holder, key.ToString());
  }
  StartExpiryTimer(*after);
  on_change_();
}

void AgonesLock::StartExpiryTimer(const AgonesLease& lease) {
  held_[lease.meta.key] =
      env_.runtime.After(lease.duration, [this, lease] { ConfirmExpiry(lease); });
}

// A watch without events may be broken, and Agones cannot renew while the API is down. So a Lease
// has expired only if a read finds its version unchanged after a whole lease duration.
void AgonesLock::ConfirmExpiry(const AgonesLease& lease) {
  const kube::Key key = lease.meta.key;
  held_[key] =
      api_.Send({.resource = kube::kLeases, .key = key}, [=, this](const kube::Reply& reply) {
        if (!reply && reply.error().code == kube::Status::kNotFound) return MarkFree(key);
        const AgonesLease live = Decode(reply.value_or(Json()), ReadLease).value_or(AgonesLease());
        if (live.meta.resource_version.empty())
          return StartExpiryTimer({.meta = {.key = key}, .duration = lease.duration});
        if (live.holder.empty() || live.meta.resource_version == lease.meta.resource_version)
          return MarkFree(key);
        StartExpiryTimer(live);
      });
}

void AgonesLock::MarkFree(const kube::Key& key) {
  if (held_.erase(key) > 0) env_.log.Info("Agones no longer holds the Lease {}", key.ToString());
  on_change_();
}

}  // namespace scrim::gameserver
