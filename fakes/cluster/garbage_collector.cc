#include "fakes/cluster/garbage_collector.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

constexpr const char* kOrphan = "orphan";
constexpr const char* kForeground = "foregroundDeletion";

bool WaitsFor(const Json& object, const char* finalizer) {
  const Json& finalizers = At(object, {"metadata", "finalizers"});
  return kube::IsDeleting(object) &&
         std::count(finalizers.begin(), finalizers.end(), finalizer) > 0;
}

/// A patch that keeps, of a list in the object's metadata, what `keep` accepts.
Json Keeping(const Json& object, const char* list, const std::function<bool(const Json&)>& keep) {
  Json patch;
  Json& kept = patch["metadata"][list];
  for (const Json& entry : At(object, {"metadata", list})) {
    if (keep(entry)) kept.push_back(entry);
  }
  return patch;
}

}  // namespace

GarbageCollector::GarbageCollector(Env env, ApiServer& server)
    : actor_(env, server, "garbage-collector"),
      queue_(env, "garbage", [this](const kube::Key& key, const kube::WorkQueue::Done& done) {
        done(Examine(key.name));
        return Handle();
      }) {
  changes_ = server.store().OnChange([this](const Change& change) { OnChange(change); });
}

void GarbageCollector::OnChange(const Change& change) {
  if (change.Keeps({"metadata", "uid"}) && change.Keeps({"metadata", "ownerReferences"}) &&
      !kube::IsDeleting(*change.after))
    return;
  if (change.before != nullptr) {
    const std::string& uid = kube::UidOf(*change.before);
    alive_.erase(uid);
    by_namespace_.Remove(change.key.ns, uid);
    for (const kube::Owner& owner : kube::OwnersOf(*change.before)) {
      dependents_.Remove(owner.uid, uid);
      Enqueue(owner.uid);
    }
  }
  const std::string& uid = kube::UidOf(change.object());
  if (change.after == nullptr || kube::IsDeleting(*change.after)) {
    for (const std::string& dependent : dependents_.Find(uid)) Enqueue(dependent);
  }
  if (change.after != nullptr) {
    alive_[uid] = {change.kind, change.key};
    deleted_.Erase(uid);
    by_namespace_.Add(change.key.ns, uid);
    for (const kube::Owner& owner : kube::OwnersOf(*change.after)) dependents_.Add(owner.uid, uid);
    return Enqueue(uid);
  }
  if (!change.Is(kube::kEvents)) deleted_.Add(uid);
  if (const auto ns = actor_.store().Find(kube::kNamespaces, {.name = change.key.ns}))
    Enqueue(kube::UidOf(*ns));
  if (!change.Is(kube::kNodes)) return;
  for (const auto& [key, pod] : actor_.store().All(kube::kPods)) {
    if (StringAt(*pod, {"spec", "nodeName"}) == change.key.name)
      Enqueue(*stranded_.insert(kube::UidOf(*pod)).first);
  }
}

kube::ObjectPtr GarbageCollector::Find(const std::string& uid) const {
  const auto found = alive_.find(uid);
  return found == alive_.end()
             ? nullptr
             : actor_.store().Find(found->second.kind->resource, found->second.key);
}

Result<void> GarbageCollector::Examine(const std::string& uid) {
  const kube::ObjectPtr object = Find(uid);
  if (object == nullptr) return {};
  const Place place = alive_.at(uid);
  if (stranded_.erase(uid) > 0) {
    actor_.Delete(kube::kPods, place.key, {{"gracePeriodSeconds", 0}});
    return {};
  }
  if (!kube::IsDeleting(*object)) return FollowOwners(place, *object);
  if (place.kind->resource.Is(kube::kNamespaces)) return EmptyNamespace(place);
  return ReleaseDependents(place, *object);
}

Result<void> GarbageCollector::FollowOwners(const Place& place, const Json& object) {
  std::set<std::string> gone;
  bool kept_alive = false;
  bool awaited = false;
  for (const kube::Owner& owner : kube::OwnersOf(object)) {
    const kube::ObjectPtr found = Find(owner.uid);
    const bool waits = found != nullptr && WaitsFor(*found, kForeground);
    awaited |= waits;
    if (deleted_.Has(owner.uid) || waits) {
      gone.insert(owner.uid);
    } else {
      kept_alive = true;
    }
  }
  if (gone.empty()) return {};
  if (kept_alive) return DropOwners(place, gone);
  // An owner that waits for this one waits for its dependents too.
  const bool cascades = awaited && !dependents_.Find(kube::UidOf(object)).empty();
  actor_.Delete(place.kind->resource, place.key,
                {{"propagationPolicy", cascades ? "Foreground" : "Background"}});
  return {};
}

Result<void> GarbageCollector::ReleaseDependents(const Place& place, const Json& object) {
  const std::string& uid = kube::UidOf(object);
  if (WaitsFor(object, kOrphan)) {
    for (const std::string& dependent : std::set(dependents_.Find(uid))) {
      RETURN_IF_ERROR(DropOwners(Place(alive_.at(dependent)), {uid}));
    }
  }
  const bool is_others_turn = !WaitsFor(object, kOrphan) && !WaitsFor(object, kForeground) &&
                              (!At(object, {"metadata", "finalizers"}).empty() ||
                               At(object, {"metadata", "deletionGracePeriodSeconds"}) > 0);
  if (is_others_turn || !dependents_.Find(uid).empty()) return {};
  return actor_.Patch(place.kind->resource, place.key,
                      Keeping(object, "finalizers", [](const Json& name) {
                        return name != kOrphan && name != kForeground;
                      }));
}

Result<void> GarbageCollector::EmptyNamespace(const Place& place) {
  for (const std::string& uid : std::set(by_namespace_.Find(place.key.name))) {
    const Place inner = alive_.at(uid);
    actor_.Delete(inner.kind->resource, inner.key);
  }
  if (!by_namespace_.Find(place.key.name).empty()) return {};
  return actor_.Patch(kube::kNamespaces, place.key, {{"spec", {{"finalizers", nullptr}}}},
                      "finalize");
}

Result<void> GarbageCollector::DropOwners(const Place& place, const std::set<std::string>& uids) {
  const kube::ObjectPtr object = actor_.store().Find(place.kind->resource, place.key);
  return actor_.Patch(place.kind->resource, place.key,
                      Keeping(*object, "ownerReferences", [&](const Json& owner) {
                        return !uids.contains(StringAt(owner, {"uid"}));
                      }));
}

}  // namespace scrim::fakes
