#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/kube/object_store.h"
#include "kube/selector.h"

namespace scrim::fakes {

/// The namespace and selectors of a list or watch.
class ObjectFilter {
 public:
  static tl::expected<ObjectFilter, kube::Status> Parse(const std::string& ns,
                                                        const kube::Selectors& selectors);

  bool Matches(const Json& object) const;

  /// Empty unless only objects of one name can match.
  const std::string& name() const { return name_; }

  /// The store's first `count` matches that come after the key `after`.
  Objects Select(const ObjectStore& store, const kube::Resource& resource, const kube::Key& after,
                 std::size_t count) const;

  /// How a watch with this filter sees a change, if at all. An object that enters the filter is
  /// added, and one that leaves it is deleted, with its previous content.
  std::optional<kube::WatchEvent> ToWatchEvent(const StoreChange& change) const;

 private:
  struct FieldTest {
    Strings path;
    std::string value;
    bool equal = true;
  };

  std::string ns_;
  std::string name_;
  kube::Selector labels_;
  std::vector<FieldTest> fields_;
};

/// One page of a list. All pages show the store as it was at the first.
kube::Reply ListPage(const ObjectStore& store, const Kind& kind, const kube::Request& request);

}  // namespace scrim::fakes
