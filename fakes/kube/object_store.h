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
struct Change {
  std::uint64_t revision = 0;
  const Kind* kind = nullptr;
  kube::Key key;
  kube::ObjectPtr before;  // Null for a creation.
  kube::ObjectPtr after;   // Null for a deletion.
  std::string user;
  Time at;
  /// What watchers are told has gone: `before`, with this revision. Made for the first that asks.
  mutable kube::ObjectPtr last_seen;

  bool Is(const kube::Resource& resource) const { return kind->resource.Is(resource); }

  /// Whether it is an update that leaves this field as it was.
  bool Keeps(std::initializer_list<std::string_view> path) const {
    return before != nullptr && after != nullptr && At(*before, path) == At(*after, path);
  }

  /// The object as it is now, or as it last was.
  const Json& object() const { return after != nullptr ? *after : *before; }
};

using Objects = std::map<kube::Key, kube::ObjectPtr>;

/// What etcd is to an API server: the true state, and a bounded log of how it came about.
class ObjectStore : Pinned {
 public:
  /// As in an API server's watch cache, the log holds the last 75s, within these bounds.
  static constexpr std::size_t kLeastLogSize = 300;
  static constexpr std::size_t kLogSize = 2000;

  explicit ObjectStore(const Runtime& clock) : clock_(clock) {}

  /// Null if there is none.
  kube::ObjectPtr Find(const kube::Resource& resource, const kube::Key& key) const;
  const Objects& All(const kube::Resource& resource) const;

  /// Those of one namespace; of all, if it is empty.
  std::vector<kube::ObjectPtr> In(const kube::Resource& resource, const std::string& ns) const;

  /// Those that have a label with this key.
  const std::set<kube::Key>& WithLabel(const kube::Resource& resource,
                                       const std::string& label) const {
    return by_label_.Find({label, resource.Name()});
  }

  /// Stores the object under a new resourceVersion.
  kube::ObjectPtr Put(const Kind& kind, Json object, const std::string& user);
  void Remove(const Kind& kind, const kube::Key& key, const std::string& user);

  std::uint64_t revision() const { return revision_; }

  /// The changes to a kind's collection after a `revision` that the log `Remembers`, oldest first
  /// and without their users. With a `name`, only those of objects that have it.
  std::deque<Change> Since(std::uint64_t revision, const Kind& kind,
                           const std::string& name = "") const;

  /// Whether the log still holds every change after `revision`.
  bool Remembers(std::uint64_t revision) const { return revision + log_.size() >= revision_; }

  /// Expires every version that has been handed out so far.
  void Compact();

  /// The handler runs inside the write, so it must not write.
  Handle OnChange(std::function<void(const Change&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

  /// The same for objects of one name. Each sidecar watches one, and need not hear of the others.
  Handle OnChangeOf(const std::string& name, std::function<void(const Change&)> handler);

 private:
  /// Few entries are ever read, and a tree costs far more to free once it has left the processor's
  /// cache. So the object that a write replaced is kept as bytes.
  struct Entry {
    std::uint64_t revision = 0;
    const Kind* kind = nullptr;
    kube::Key key;
    Time at;
    std::vector<std::uint8_t> before;  // CBOR; empty for a creation.
  };

  void Commit(const Kind& kind, const kube::Key& key, kube::ObjectPtr after,
              const std::string& user);

  const Runtime& clock_;
  std::map<std::string, Objects> collections_;
  kube::Index<std::pair<std::string, std::string>, kube::Key> by_label_;  // And by collection.
  std::uint64_t revision_ = 1;
  std::deque<Entry> log_;
  Signal<const Change&> changed_;
  std::map<std::string, std::weak_ptr<Signal<const Change&>>> changed_by_name_;
  std::size_t names_in_use_ = 0;  // When the others were last cleared out.
};

}  // namespace scrim::fakes
