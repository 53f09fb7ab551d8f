#include "fakes/cluster/garbage_collector.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

constexpr const char* kOrphan = "orphan";
constexpr const char* kForeground = "foregroundDeletion";

bool WaitsForFinalizer(const Json& object, const char* finalizer) {
  const Json& finalizers = At(object, {"metadata", "finalizers"});
  return kube::IsDeleting(object) && std::ranges::count(finalizers.elements(), finalizer) > 0;
}

/// A patch that filters a list in the object's metadata by `keep`.
Json FilterListPatch(const Json& object, const char* list,
                     const std::function<bool(const Json&)>& keep) {
  Json patch;
  Json& kept = patch["metadata"][list];
  for (const Json& entry : At(object, {"metadata", list}).elements()) {
    if (keep(entry)) kept.push_back(entry);
  }
  return patch;
}

}  // namespace

GarbageCollector::GarbageCollector(Env env, ApiServer& server)
    : client_(env, server, "garbage-collector"),
      queue_(env, "garbage", [this](const kube::Key& key) { return Collect(key.name); }) {
  changes_ = server.store().OnChange([this](const StoreChange& change) { OnChange(change); });
}

void GarbageCollector::OnChange(const StoreChange& change) {
  if (change.after == nullptr) {
    const Json ns = client_.store().Find(kube::kNamespaces, {.name = change.key.ns});
    if (kube::IsDeleting(ns)) Enqueue(kube::UidOf(ns));
  }
  // Events own nothing, and EmptyNamespace finds them in the store.
  if (change.Is(kube::kEvents) && !change.object()["metadata"].contains("ownerReferences") &&
      !alive_.contains(kube::UidOf(change.object())))
    return;
  if (change.Keeps({"metadata", "uid"}) && change.Keeps({"metadata", "ownerReferences"}) &&
      !kube::IsDeleting(change.after))
    return;
  if (change.before != nullptr) {
    const std::string& uid = kube::UidOf(change.before);
    alive_.erase(uid);
    by_namespace_.Remove(change.key.ns, uid);
    for (const kube::Owner& owner : kube::OwnersOf(change.before)) {
      dependents_.Remove(owner.uid, uid);
      Enqueue(owner.uid);
    }
  }
  const std::string& uid = kube::UidOf(change.object());
  if (change.after == nullptr || kube::IsDeleting(change.after)) {
    for (const std::string& dependent : dependents_.Find(uid)) Enqueue(dependent);
  }
  if (change.after != nullptr) {
    alive_[uid] = {change.kind, change.key};
    deleted_.Erase(uid);
    by_namespace_.Add(change.key.ns, uid);
    for (const kube::Owner& owner : kube::OwnersOf(change.after)) dependents_.Add(owner.uid, uid);
    return Enqueue(uid);
  }
  deleted_.Add(uid);
  if (!change.Is(kube::kNodes)) return;
  for (const auto& [key, pod] : client_.store().All(kube::kPods)) {
    if (StringAt(pod, {"spec", "nodeName"}) != change.key.name) continue;
    pods_without_node_.insert(kube::UidOf(pod));
    Enqueue(kube::UidOf(pod));
  }
}

Json GarbageCollector::Find(const std::string& uid) const {
  const auto found = alive_.find(uid);
  return found == alive_.end()
             ? nullptr
             : client_.store().Find(found->second.kind->resource, found->second.key);
}

Result<void> GarbageCollector::Collect(const std::string& uid) {
  const Json object = Find(uid);
  if (object == nullptr) return {};
  const ObjectLocation location = alive_.at(uid);
  if (pods_without_node_.erase(uid) > 0) {
    client_.Delete(kube::kPods, location.key, {{"gracePeriodSeconds", 0}});
    return {};
  }
  if (!kube::IsDeleting(object)) return DeleteIfOwnersGone(location, object);
  if (location.kind->resource.Is(kube::kNamespaces)) return EmptyNamespace(location);
  return ReleaseDependents(location, object);
}

Result<void> GarbageCollector::DeleteIfOwnersGone(const ObjectLocation& location,
                                                  const Json& object) {
  std::set<std::string> gone;
  bool kept_alive = false;
  bool awaited = false;
  for (const kube::Owner& owner : kube::OwnersOf(object)) {
    const Json found = Find(owner.uid);
    const bool waits = found != nullptr && WaitsForFinalizer(found, kForeground);
    awaited |= waits;
    if (deleted_.Has(owner.uid) || waits) {
      gone.insert(owner.uid);
    } else {
      kept_alive = true;
    }
  }
  if (gone.empty()) return {};
  if (kept_alive) return DropOwners(location, gone);
  // Foreground deletion of an owner also waits for this object's dependents.
  const bool cascades = awaited && !dependents_.Find(kube::UidOf(object)).empty();
  client_.Delete(location.kind->resource, location.key,
                 {{"propagationPolicy", cascades ? "Foreground" : "Background"}});
  return {};
}

Result<void> GarbageCollector::ReleaseDependents(const ObjectLocation& location,
                                                 const Json& object) {
  const std::string& uid = kube::UidOf(object);
  if (WaitsForFinalizer(object, kOrphan)) {
    for (const std::string& dependent : std::set(dependents_.Find(uid))) {
      RETURN_IF_ERROR(DropOwners(ObjectLocation(alive_.at(dependent)), {uid}));
    }
  }
  const bool has_other_blockers = !WaitsForFinalizer(object, kOrphan) &&
                                  !WaitsForFinalizer(object, kForeground) &&
                                  (!At(object, {"metadata", "finalizers"}).empty() ||
                                   At(object, {"metadata", "deletionGracePeriodSeconds"}) > 0);
  if (has_other_blockers || !dependents_.Find(uid).empty()) return {};
  return client_.Patch(location.kind->resource, location.key,
                       FilterListPatch(object, "finalizers", [](const Json& name) {
                         return name != kOrphan && name != kForeground;
                       }));
}

Result<void> GarbageCollector::EmptyNamespace(const ObjectLocation& location) {
  for (const std::string& uid : std::set(by_namespace_.Find(location.key.name))) {
    const ObjectLocation inner = alive_.at(uid);
    client_.Delete(inner.kind->resource, inner.key);
  }
  for (const Json& event : client_.store().In(kube::kEvents, location.key.name))
    client_.Delete(kube::kEvents, kube::KeyOf(event));
  if (!by_namespace_.Find(location.key.name).empty()) return {};
  return client_.Patch(kube::kNamespaces, location.key, {{"spec", {{"finalizers", nullptr}}}},
                       "finalize");
}

Result<void> GarbageCollector::DropOwners(const ObjectLocation& location,
                                          const std::set<std::string>& uids) {
  const Json object = client_.store().Find(location.kind->resource, location.key);
  return client_.Patch(location.kind->resource, location.key,
                       FilterListPatch(object, "ownerReferences", [&](const Json& owner) {
                         return !uids.contains(StringAt(owner, {"uid"}));
                       }));
}

}  // namespace scrim::fakes
