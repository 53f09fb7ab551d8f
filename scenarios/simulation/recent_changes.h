#pragma once

#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "fakes/kube/object_store.h"
#include "kube/selector.h"

namespace scrim::scenarios {

struct ObjectId {
  kube::Resource resource;
  kube::Key key;  // Without a name, all of the namespace that pass `selector`.
  kube::Selector selector;
};

/// The latest writes, faults and warnings of a run, for the report of a failure.
class RecentChanges {
 public:
  void AddWrite(Duration at, const fakes::StoreChange& change);
  void AddFault(Duration at, std::string description);
  void AddWarning(Duration at, std::string text);

  /// The last few faults, and the last few changes of these objects and warnings that name them.
  /// Without objects, those of anything.
  Strings Describe(const std::vector<ObjectId>& objects) const;

  /// The objects of this kind as these writes left them, the latest first.
  std::vector<Json> VersionsOf(const kube::Resource& resource) const;

 private:
  struct Entry {
    Duration at;
    std::variant<fakes::StoreChange, std::string> change;
  };

  void Add(Entry entry);

  std::deque<Entry> entries_;
  std::deque<std::pair<Duration, std::string>> faults_;
};

}  // namespace scrim::scenarios
