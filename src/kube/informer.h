#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/signal.h"
#include "kube/meta.h"
#include "kube/watcher.h"

namespace scrim::kube {

/// A cache of typed objects that follows the API. `T` has a `Meta meta`.
template <typename T>
class Informer : Pinned {
 public:
  using Read = T (*)(const Field& object);

  /// An addition has no `before`, a deletion no `after`. The cache already holds the change.
  using Handler = std::function<void(const T* before, const T* after)>;

  /// The scopes must not overlap.
  Informer(Env env, Api& api, const std::vector<Scope>& scopes, Read read)
      : log_(env.log), read_(read), unsynced_(scopes.size()) {
    for (const Scope& scope : scopes)
      feeds_.push_back(std::make_unique<Feed>(*this, env, api, scope));
  }

  Handle OnChange(Handler handler) { return changed_.Subscribe(std::move(handler)); }

  /// Runs once, when every scope has been listed whole.
  Handle OnSync(Task task) { return synced_.Subscribe(std::move(task)); }
  bool synced() const { return unsynced_ == 0; }

  /// Whether the watch has come as far as this version.
  bool HasSeen(const std::string& version) const {
    return std::ranges::none_of(
        feeds_, [&](const auto& feed) { return IsNewer(version, feed->version()); });
  }

  /// The pointer is good until that object changes.
  const T* Find(const Key& key) const {
    const auto found = objects_.find(key);
    return found == objects_.end() ? nullptr : &found->second;
  }

  const std::map<Key, T>& objects() const { return objects_; }

  /// Takes the reply to a write of a cached object, so that the next decision need not wait for the
  /// watch. Older versions that the watch then brings are skipped.
  void Learn(const Json& object) {
    const T* held = Find(KeyOf(object));
    if (held == nullptr || held->meta.uid != UidOf(object) ||
        !IsNewer(VersionOf(object), held->meta.resource_version))
      return;
    auto typed = Decode(object, read_);
    if (!typed) return;
    Put(std::move(*typed));
    ahead_.insert(KeyOf(object));
  }

 private:
  class Feed final : public Watcher::Observer {
   public:
    Feed(Informer& informer, Env env, Api& api, const Scope& scope)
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
      if (!std::exchange(synced_, true) && --informer_.unsynced_ == 0) informer_.synced_.Emit();
    }

    void OnChanged(const Json& object) override {
      if (!informer_.NoteSeen(KeyOf(object), UidOf(object), VersionOf(object))) return;
      auto typed = Parse(object);
      typed ? informer_.Put(std::move(*typed)) : OnDeleted(object);
    }

    void OnDeleted(const Json& object) override { informer_.Erase(KeyOf(object)); }

   private:
    tl::expected<T, FieldError> Parse(const Json& object) {
      auto typed = Decode(object, informer_.read_);
      if (!typed)
        informer_.log_.Warn("{} {} is ignored: {}", kind_, KeyOf(object).ToString(),
                            typed.error().message);
      return typed;
    }

    Informer& informer_;
    std::string ns_;
    std::string kind_;
    std::map<Key, T> listed_;
    bool synced_ = false;
    Watcher watcher_;
  };

  /// The watch or a list has brought this version. Returns whether it is news to the cache.
  bool NoteSeen(const Key& key, const std::string& uid, const std::string& version) {
    const T* held = Find(key);
    const bool same = held != nullptr && held->meta.uid == uid;
    if (same && ahead_.contains(key) && IsNewer(held->meta.resource_version, version)) return false;
    ahead_.erase(key);
    return !same || held->meta.resource_version != version;
  }

  void Put(T object) {
    const auto found = objects_.find(object.meta.key);
    if (found == objects_.end()) {
      Key key = object.meta.key;
      return changed_.Emit(nullptr,
                           &objects_.emplace(std::move(key), std::move(object)).first->second);
    }
    if (found->second.meta.uid != object.meta.uid) log_.Reach(Rare::kObjectReplaced);
    std::swap(found->second, object);
    changed_.Emit(&object, &found->second);
  }

  void Erase(const Key& key) {
    ahead_.erase(key);
    if (const auto node = objects_.extract(key)) changed_.Emit(&node.mapped(), nullptr);
  }

  /// What a list lacks was deleted while we were not watching.
  void Replace(const std::string& ns, std::map<Key, T> listed) {
    std::vector<Key> missing;
    for (auto held = objects_.lower_bound({ns, ""});
         held != objects_.end() && (ns.empty() || held->first.ns == ns); ++held) {
      if (!listed.contains(held->first)) missing.push_back(held->first);
    }
    for (auto& [key, object] : listed) {
      if (NoteSeen(key, object.meta.uid, object.meta.resource_version)) Put(std::move(object));
    }
    if (!missing.empty()) log_.Reach(Rare::kDeleteMissed);
    for (const Key& key : missing) Erase(key);
  }

  Log& log_;
  Read read_;
  std::size_t unsynced_;
  std::map<Key, T> objects_;
  std::set<Key> ahead_;  // Learnt from a reply, and not yet seen in the watch.
  Signal<const T*, const T*> changed_;
  Signal<> synced_;
  std::vector<std::unique_ptr<Feed>> feeds_;
};

}  // namespace scrim::kube
