#pragma once

#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <vector>

#include "base/signal.h"
#include "kube/meta.h"
#include "kube/watcher.h"

namespace scrim::kube {

/// A cache of typed objects that follows the API. `T` has a `Meta meta`.
template <typename T>
class Informer : NonCopyable {
 public:
  using Read = T (*)(const Field& object);

  /// An addition has no `before`, a deletion no `after`. The cache already holds the change.
  using Handler = std::function<void(const T* before, const T* after)>;

  /// The scopes must not overlap.
  Informer(Env env, Api& api, const std::vector<Scope>& scopes, Read read)
      : log_(env.log), read_(read), unsynced_(scopes.size()) {
    for (const Scope& scope : scopes)
      observers_.push_back(std::make_unique<ScopeObserver>(*this, env, api, scope));
  }

  Handle OnChange(Handler handler) { return changed_.Subscribe(std::move(handler)); }

  /// Runs once, when every scope has been listed whole.
  Handle OnSync(Task task) { return synced_.Subscribe(std::move(task)); }
  bool synced() const { return unsynced_ == 0; }

  /// Whether the watch has come as far as this version.
  bool HasSeen(const std::string& version) const {
    return std::ranges::none_of(
        observers_, [&](const auto& observer) { return IsNewer(version, observer->version()); });
  }

  /// The pointer is good until that object changes.
  const T* Find(const Key& key) const {
    const auto found = objects_.find(key);
    return found == objects_.end() ? nullptr : found->second.get();
  }

  /// The same for a caller that keeps this version.
  std::shared_ptr<const T> FindShared(const Key& key) const {
    const auto found = objects_.find(key);
    return found == objects_.end() ? nullptr : found->second;
  }

  /// Pairs of a key and its object, in the order of the keys.
  auto objects() const {
    return std::views::transform(objects_, [](const auto& entry) {
      return std::pair<const Key&, const T&>(entry.first, *entry.second);
    });
  }

  /// Takes the reply to a write of a cached object, so that the next decision need not wait for the
  /// watch. Older versions that the watch then brings are skipped.
  void AcceptWriteReply(const Json& object) {
    std::shared_ptr<const T> typed = TryDecode(object, read_);
    const auto cached = typed != nullptr ? objects_.find(typed->meta.key) : objects_.end();
    if (cached == objects_.end() || cached->second->meta.uid != typed->meta.uid ||
        !IsNewer(typed->meta.resource_version, cached->second->meta.resource_version))
      return;
    ahead_.insert(typed->meta.key);
    Store(std::move(typed), cached->second);
  }

 private:
  using Objects = std::map<Key, std::shared_ptr<const T>>;

  class ScopeObserver final : public Watcher::Observer {
   public:
    ScopeObserver(Informer& informer, Env env, Api& api, const Scope& scope)
        : informer_(informer),
          ns_(scope.ns),
          kind_(scope.resource.kind),
          watcher_(env, api, scope, *this) {}

    const std::string& version() const { return watcher_.version(); }

    void OnListStart() override { listed_.clear(); }

    void OnListed(const Json& object) override {
      if (auto typed = Parse(object)) listed_.insert_or_assign(KeyOf(object), std::move(*typed));
    }

    void OnListEnd() override {
      informer_.Replace(ns_, std::exchange(listed_, {}));
      if (synced_) return;
      synced_ = true;
      --informer_.unsynced_;
      if (informer_.synced()) informer_.synced_.Emit();
    }

    void OnChanged(const Json& object) override {
      auto typed = Parse(object);
      if (typed) return informer_.StoreIfNew(std::move(*typed));
      if (!informer_.IsAheadOf(KeyOf(object), UidOf(object), VersionOf(object))) OnDeleted(object);
    }

    void OnDeleted(const Json& object) override { informer_.Erase(KeyOf(object)); }

   private:
    tl::expected<std::shared_ptr<const T>, FieldError> Parse(const Json& object) {
      auto typed = DecodeShared(object, informer_.read_);
      if (!typed)
        informer_.log_.Warn("{} {} is ignored: {}", kind_, KeyOf(object).ToString(),
                            typed.error().message);
      return typed;
    }

    Informer& informer_;
    std::string ns_;
    std::string kind_;
    Objects listed_;
    bool synced_ = false;
    Watcher watcher_;
  };

  /// Whether a write's reply has already brought a later version of this object.
  bool IsAheadOf(const Key& key, const std::string& uid, const std::string& version) const {
    const T* cached = ahead_.contains(key) ? Find(key) : nullptr;
    return cached != nullptr && cached->meta.uid == uid &&
           IsNewer(cached->meta.resource_version, version);
  }

  /// Takes a version from the watch or from a list.
  void StoreIfNew(std::shared_ptr<const T> object) {
    const Meta& meta = object->meta;
    if (IsAheadOf(meta.key, meta.uid, meta.resource_version)) return;
    std::shared_ptr<const T>& cached = objects_[meta.key];
    const bool same = cached != nullptr && cached->meta.uid == meta.uid;
    ahead_.erase(meta.key);
    if (same && cached->meta.resource_version == meta.resource_version) return;
    if (cached != nullptr && !same) log_.NoteRareBranch(RareBranch::kObjectReplaced);
    Store(std::move(object), cached);
  }

  void Store(std::shared_ptr<const T> object, std::shared_ptr<const T>& cached) {
    const std::shared_ptr<const T> before = std::exchange(cached, std::move(object));
    changed_.Emit(before.get(), cached.get());
  }

  void Erase(const Key& key) {
    ahead_.erase(key);
    if (const auto node = objects_.extract(key)) changed_.Emit(node.mapped().get(), nullptr);
  }

  /// What a list lacks was deleted while we were not watching.
  void Replace(const std::string& ns, Objects listed) {
    std::vector<Key> missing;
    for (auto held = objects_.lower_bound({ns, ""});
         held != objects_.end() && (ns.empty() || held->first.ns == ns); ++held) {
      if (!listed.contains(held->first)) missing.push_back(held->first);
    }
    for (auto& [key, object] : listed) StoreIfNew(std::move(object));
    if (!missing.empty()) log_.NoteRareBranch(RareBranch::kDeleteMissed);
    for (const Key& key : missing) Erase(key);
  }

  Log& log_;
  Read read_;
  std::size_t unsynced_;
  Objects objects_;
  std::set<Key> ahead_;  // Taken from a reply, and not yet seen in the watch.
  Signal<const T*, const T*> changed_;
  Signal<> synced_;
  std::vector<std::unique_ptr<ScopeObserver>> observers_;
};

}  // namespace scrim::kube
