#include "fakes/kube/object_store.h"

#include "kube/meta.h"

namespace scrim::fakes {
namespace {

const Json& LabelsIn(const kube::ObjectPtr& object) {
  static const Json kNone;
  return object != nullptr ? At(*object, {"metadata", "labels"}) : kNone;
}

}  // namespace

const Objects& ObjectStore::All(const kube::Resource& resource) const {
  static const Objects kNone;
  const auto found = collections_.find(resource.Name());
  return found == collections_.end() ? kNone : found->second;
}

kube::ObjectPtr ObjectStore::Find(const kube::Resource& resource, const kube::Key& key) const {
  const Objects& objects = All(resource);
  const auto found = objects.find(key);
  return found == objects.end() ? nullptr : found->second;
}

std::vector<kube::ObjectPtr> ObjectStore::In(const kube::Resource& resource,
                                             const std::string& ns) const {
  const Objects& objects = All(resource);
  std::vector<kube::ObjectPtr> found;
  for (auto at = objects.lower_bound({ns, ""});
       at != objects.end() && (ns.empty() || at->first.ns == ns); ++at) {
    found.push_back(at->second);
  }
  return found;
}

kube::ObjectPtr ObjectStore::Put(const Kind& kind, Json object, const std::string& user) {
  object["metadata"]["resourceVersion"] = std::to_string(revision_ + 1);
  auto stored = std::make_shared<const Json>(std::move(object));
  Commit(kind, kube::KeyOf(*stored), stored, user);
  return stored;
}

void ObjectStore::Remove(const Kind& kind, const kube::Key& key, const std::string& user) {
  Commit(kind, key, nullptr, user);
}

void ObjectStore::Commit(const Kind& kind, const kube::Key& key, kube::ObjectPtr after,
                         const std::string& user) {
  Objects& objects = collections_[kind.resource.Name()];
  kube::ObjectPtr before = std::exchange(objects[key], after);
  if (after == nullptr) objects.erase(key);
  if (LabelsIn(before) != LabelsIn(after)) {
    for (const auto& [label, value] : LabelsIn(before).items())
      by_label_.Remove({label, kind.resource.Name()}, key);
    for (const auto& [label, value] : LabelsIn(after).items())
      by_label_.Add({label, kind.resource.Name()}, key);
  }
  const Time now = clock_.Now();
  while (log_.size() >= kLeastLogSize && (log_.size() == kLogSize || log_.front().at + 75s < now))
    log_.pop_front();
  log_.push_back({++revision_, &kind, key, now});
  if (before != nullptr) Json::to_cbor(*before, log_.back().before);
  const Change change{revision_, &kind, key, std::move(before), std::move(after), user, now};
  changed_.Emit(change);
  const auto named = changed_by_name_.find(key.name);
  if (named == changed_by_name_.end()) return;
  if (const auto signal = named->second.lock()) signal->Emit(change);
}

std::deque<Change> ObjectStore::Since(std::uint64_t revision, const Kind& kind,
                                      const std::string& name) const {
  std::deque<Change> changes;
  Objects undone;  // What a write stored is what the next one replaced, or what is there now.
  for (auto entry = log_.rbegin(); entry != log_.rend() && entry->revision > revision; ++entry) {
    if (!entry->kind->resource.Is(kind.resource)) continue;
    if (!name.empty() && entry->key.name != name) continue;
    kube::ObjectPtr& object =
        undone.try_emplace(entry->key, Find(kind.resource, entry->key)).first->second;
    kube::ObjectPtr after = std::exchange(
        object,
        entry->before.empty() ? nullptr : std::make_shared<Json>(Json::from_cbor(entry->before)));
    changes.push_front(
        {entry->revision, entry->kind, entry->key, object, std::move(after), "", entry->at});
  }
  return changes;
}

Handle ObjectStore::OnChangeOf(const std::string& name,
                               std::function<void(const Change&)> handler) {
  if (changed_by_name_.size() > 2 * names_in_use_) {
    std::erase_if(changed_by_name_, [](const auto& entry) { return entry.second.expired(); });
    names_in_use_ = changed_by_name_.size();
  }
  auto signal = changed_by_name_[name].lock();
  if (signal == nullptr)
    changed_by_name_[name] = signal = std::make_shared<Signal<const Change&>>();
  // The subscriptions own their Signal.
  return signal->Subscribe(
      [signal, handler = std::move(handler)](const Change& change) { handler(change); });
}

void ObjectStore::Compact() {
  log_.clear();
  ++revision_;  // As if something else had been written, so that even the newest version expires.
}

}  // namespace scrim::fakes
