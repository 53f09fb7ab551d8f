#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/yaml/document.h"

namespace scrim::inline base {

/// Assembles the events of a YAML or JSON parser into Documents: resolves merge keys, refuses
/// repeated keys, and limits nesting and size. After an error it must not be used.
class TreeBuilder {
 public:
  TreeBuilder(std::string file, const DocumentSinks& sinks)
      : file_(std::move(file)), sinks_(sinks) {}

  /// Starts a map or list; `empty` is an empty one of its kind.
  Result<void> Open(Json empty, Position position);
  Result<void> Close();

  /// In a map, scalars alternate between key and value. `merges` marks YAML's `<<`.
  Result<void> Scalar(Json value, Position position, bool merges = false);

  /// Fails with this later, if the document or item at hand turns out to have an `apiVersion`.
  void RefuseInKubernetesObject(const Error& error) {
    object_error_ = object_error_.value_or(error);
  }

  tl::unexpected<Error> FailAt(Position position, std::string_view cause) const;

 private:
  struct Frame {
    Json value;
    std::size_t mark = 0;
    bool streams_items = false;
    std::optional<std::string> key;  // Read, and waiting for its value.
    bool key_merges = false;
    std::set<std::string> merged;  // The keys that `<<` brought, which the map's own may replace.
  };

  bool WantsKey() const;
  Result<void> TakeKey(const Json& key, Position position, bool merges);
  std::size_t MarkValue(Position position);
  Result<void> Attach(Json value, std::size_t mark);
  Result<void> Merge(Frame& frame, Json source, Position position);
  Result<void> Emit(const DocumentSink& sink, Json json, std::size_t mark);

  std::string file_;
  const DocumentSinks& sinks_;
  std::vector<Frame> frames_;
  std::vector<Mark> marks_;
  std::optional<Error> object_error_;
};

}  // namespace scrim::inline base
