#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/runtime.h"
#include "base/signal.h"
#include "fakes/kube/kinds.h"
#include "kube/api.h"
#include "kube/index.h"

namespace scrim::fakes {

/// One committed write.
struct StoreChange {
  std::uint64_t revision = 0;
  const Kind* kind = nullptr;
  kube::Key key;
  Json before;  // Null for a creation.
  Json after;   // Null for a deletion.
  std::string user;
  Time at;
  /// What watchers are told has gone: `before`, with this revision. Made on first use.
  mutable Json last_seen;

  bool Is(const kube::Resource& resource) const { return kind->resource.Is(resource); }

  /// Whether it is an update that leaves this field as it was.
  bool Keeps(std::initializer_list<std::string_view> path) const {
    if (before == nullptr || after == nullptr) return false;
    const Json* old = &before;
    const Json* now = &after;
    for (const std::string_view key : path) {
      if (old->Shares(*now)) return true;
      old = &(*old)[key];
      now = &(*now)[key];
    }
    return *old == *now;
  }

  /// The object as it is now, or as it last was.
  const Json& object() const { return after != nullptr ? after : before; }
};

using Objects = std::map<kube::Key, Json>;

/// The API server's storage, in the place of etcd: the current objects, and a bounded log of
/// changes.
class ObjectStore : NonCopyable {
 public:
  /// As in an API server's watch cache, the log holds the last 75s, within these bounds.
  static constexpr std::size_t kLeastLogSize = 300;
  static constexpr std::size_t kLogSize = 2000;

  explicit ObjectStore(const Runtime& clock) : clock_(clock) {}

  /// Null if there is none.
  Json Find(const kube::Resource& resource, const kube::Key& key) const;
  const Objects& All(const kube::Resource& resource) const {
    return CollectionOf(resource).objects;
  }

  /// Those of one namespace; of all, if it is empty.
  std::vector<Json> In(const kube::Resource& resource, const std::string& ns) const;

  /// Those that have a label with this key.
  const std::set<kube::Key>& WithLabel(const kube::Resource& resource,
                                       const std::string& label) const {
    return CollectionOf(resource).by_label.Find(label);
  }

  /// Stores the object under a new resourceVersion.
  Json Put(const Kind& kind, Json object, const std::string& user);
  void Remove(const Kind& kind, const kube::Key& key, const std::string& user);

  std::uint64_t revision() const { return revision_; }

  /// The changes to a kind's collection after a `revision` that the log `Remembers`, oldest first.
  /// With a `name`, only those of objects that have it.
  std::deque<StoreChange> ChangesSince(std::uint64_t revision, const Kind& kind,
                                       const std::string& name = "") const;

  /// Whether the log still holds every change after `revision`.
  bool HasChangesSince(std::uint64_t revision) const { return revision + log_.size() >= revision_; }

  /// Expires every version that has been handed out so far.
  void Compact();

  /// The handler runs inside the write, so it must not write.
  Handle OnChange(std::function<void(const StoreChange&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

  /// The same for one resource, and unless `name` is empty, for its objects of that name. Each
  /// sidecar watches one, and need not be told of the others.
  Handle OnChangeOf(const kube::Resource& resource, const std::string& name,
                    std::function<void(const StoreChange&)> handler);

 private:
  using ChangeSignal = Signal<const StoreChange&>;
  struct Collection {
    kube::Resource resource;
    Objects objects;
    kube::Index<std::string, kube::Key> by_label;
    ChangeSignal changed;
    std::map<std::string, std::weak_ptr<ChangeSignal>> changed_by_name;
    std::size_t names_in_use = 0;  // When the expired names were last erased.
  };

  Collection& CollectionOf(const kube::Resource& resource) const;
  void Commit(const Kind& kind, const kube::Key& key, const Json& after, const std::string& user);

  const Runtime& clock_;
  mutable std::vector<std::unique_ptr<Collection>> collections_;  // Each is made on first use.
  std::uint64_t revision_ = 1;
  std::deque<StoreChange> log_;
  ChangeSignal changed_;
};

}  // namespace scrim::fakes
