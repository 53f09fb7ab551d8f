#include "fakes/kube/object_store.h"

#include "kube/meta.h"

namespace scrim::fakes {

ObjectStore::Collection& ObjectStore::CollectionOf(const kube::Resource& resource) const {
  for (const auto& collection : collections_) {
    if (collection->resource.Is(resource)) return *collection;
  }
  return *collections_.emplace_back(std::make_unique<Collection>(Collection{resource}));
}

Json ObjectStore::Find(const kube::Resource& resource, const kube::Key& key) const {
  const Objects& objects = All(resource);
  const auto found = objects.find(key);
  return found == objects.end() ? nullptr : found->second;
}

std::vector<Json> ObjectStore::In(const kube::Resource& resource, const std::string& ns) const {
  const Objects& objects = All(resource);
  std::vector<Json> found;
  for (auto at = objects.lower_bound({ns, ""});
       at != objects.end() && (ns.empty() || at->first.ns == ns); ++at) {
    found.push_back(at->second);
  }
  return found;
}

Json ObjectStore::Put(const Kind& kind, Json object, const std::string& user) {
  object["metadata"]["resourceVersion"] = std::to_string(revision_ + 1);
  Commit(kind, kube::KeyOf(object), object, user);
  return object;
}

void ObjectStore::Remove(const Kind& kind, const kube::Key& key, const std::string& user) {
  Commit(kind, key, nullptr, user);
}

void ObjectStore::Commit(const Kind& kind, const kube::Key& key, const Json& after,
                         const std::string& user) {
  Collection& collection = CollectionOf(kind.resource);
  const auto slot = collection.objects.try_emplace(key).first;
  Json before = std::exchange(slot->second, after);
  if (after == nullptr) collection.objects.erase(slot);
  const Json& old_labels = At(before, {"metadata", "labels"});
  const Json& labels = At(after, {"metadata", "labels"});
  if (labels != old_labels) {
    for (const auto& [label, value] : old_labels.members()) {
      if (!labels.contains(label)) collection.by_label.Remove(label, key);
    }
    for (const auto& [label, value] : labels.members()) {
      if (!old_labels.contains(label)) collection.by_label.Add(label, key);
    }
  }
  const Time now = clock_.Now();
  while (log_.size() >= kLeastLogSize && (log_.size() == kLogSize || log_.front().at + 75s < now))
    log_.pop_front();
  ++revision_;
  const StoreChange& change =
      log_.emplace_back(StoreChange{revision_, &kind, key, std::move(before), after, user, now});
  changed_.Emit(change);
  collection.changed.Emit(change);
  const auto named = collection.changed_by_name.find(key.name);
  if (named == collection.changed_by_name.end()) return;
  if (const auto signal = named->second.lock()) signal->Emit(change);
}

std::deque<StoreChange> ObjectStore::ChangesSince(std::uint64_t revision, const Kind& kind,
                                                  const std::string& name) const {
  std::deque<StoreChange> changes;
  for (auto change = log_.rbegin(); change != log_.rend() && change->revision > revision;
       ++change) {
    if (change->Is(kind.resource) && (name.empty() || change->key.name == name))
      changes.push_front(*change);
  }
  return changes;
}

Handle ObjectStore::OnChangeOf(const kube::Resource& resource, const std::string& name,
                               std::function<void(const StoreChange&)> handler) {
  Collection& collection = CollectionOf(resource);
  if (name.empty()) return collection.changed.Subscribe(std::move(handler));
  auto& by_name = collection.changed_by_name;
  if (by_name.size() > 2 * collection.names_in_use) {
    std::erase_if(by_name, [](const auto& entry) { return entry.second.expired(); });
    collection.names_in_use = by_name.size();
  }
  std::shared_ptr<ChangeSignal> signal = by_name[name].lock();
  if (signal == nullptr) signal = std::make_shared<ChangeSignal>();
  by_name[name] = signal;
  // The subscriptions own their Signal.
  return signal->Subscribe(
      [signal, handler = std::move(handler)](const StoreChange& change) { handler(change); });
}

void ObjectStore::Compact() {
  log_.clear();
  ++revision_;  // As if something else had been written, so that even the newest version expires.
}

}  // namespace scrim::fakes
