#pragma once

#include <map>
#include <vector>

#include "kube/api.h"
#include "scenarios/replay/capture.h"

namespace scrim::scenarios {

/// The objects of the field at one moment. One that is being deleted counts as gone.
class FieldState {
 public:
  using Objects = std::map<kube::Key, kube::ObjectPtr>;

  const Objects& All(const kube::Resource& resource) const;
  /// Null if there is none.
  kube::ObjectPtr Find(const kube::Resource& resource, const kube::Key& key) const;
  /// Null removes it.
  void Set(const kube::Resource& resource, const kube::Key& key, kube::ObjectPtr object);

 private:
  std::map<std::string, Objects> kinds_;
};

struct FieldChange {
  Time at;
  kube::Resource resource;
  kube::Key key;
  kube::ObjectPtr before;  // Null for a creation.
  kube::ObjectPtr after;   // Null for a deletion.
  Writer writer = Writer::kUnknown;
};

/// A capture as one story.
struct History {
  Time start;
  Time end;
  /// In the order in which to restore them. Some may be being deleted.
  std::vector<std::pair<kube::Resource, kube::ObjectPtr>> first;
  std::vector<FieldChange> changes;
};

/// Merges the files' sightings, drops those that repeat others, and gives each a time. It takes
/// them from the capture, and leaves its remarks there.
History PieceTogether(Capture& capture);

}  // namespace scrim::scenarios
