#include "gameserver/agones_lock.h"

namespace scrim::gameserver {
namespace {

/// A Lease runs out by our own clock, from when we saw it change. Only one that was already stale
/// by this much at first sight is judged by its holder's.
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
  Await(*after);
  on_change_();
}

void AgonesLock::Await(const Lease& lease) {
  held_[lease.meta.key] = env_.runtime.After(lease.duration, [this, lease] { Confirm(lease); });
}

// A quiet watch may be a broken one, and while the API was down Agones could not renew. Only a read
// that finds the version of a whole duration ago shows that the Lease has run out.
void AgonesLock::Confirm(const Lease& lease) {
  const kube::Key key = lease.meta.key;
  held_[key] =
      api_.Send({.resource = kube::kLeases, .key = key}, [=, this](const kube::Reply& reply) {
        if (!reply && reply.error().code == kube::Status::kNotFound) return Free(key);
        const Lease live = Decode(reply.value_or(Json()), ReadLease).value_or(Lease());
        if (live.meta.resource_version.empty())
          return Await({.meta = {.key = key}, .duration = lease.duration});
        if (live.holder.empty() || live.meta.resource_version == lease.meta.resource_version)
          return Free(key);
        Await(live);
      });
}

void AgonesLock::Free(const kube::Key& key) {
  if (held_.erase(key) > 0) env_.log.Info("Agones no longer holds the Lease {}", key.ToString());
  on_change_();
}

}  // namespace scrim::gameserver
