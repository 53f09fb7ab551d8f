#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/yaml/document.h"

namespace scrim::inline base {

/// Assembles the events of a YAML or JSON parser into Documents: resolves merge keys, refuses
/// repeated keys, and limits nesting and size. After an error it must not be used.
class DocumentBuilder {
 public:
  DocumentBuilder(std::string file, const DocumentSinks& sinks)
      : file_(std::move(file)), sinks_(sinks) {}

  /// Starts a map or list; `empty` is an empty JSON object or array, respectively.
  Result<void> Open(Json empty, TextPosition position);
  Result<void> Close();

  /// In a map, scalars alternate between key and value. `merges` marks YAML's `<<`.
  Result<void> Scalar(Json value, TextPosition position, bool is_merge_key = false);

  /// Fails with `error` later, if the current document or item turns out to have an `apiVersion`.
  void RefuseInKubernetesObject(const Error& error) {
    kubernetes_object_error_ = kubernetes_object_error_.value_or(error);
  }

  tl::unexpected<Error> FailAt(TextPosition position, std::string_view cause) const;

 private:
  struct OpenContainer {
    Json value;  // Of a map, it stays empty until the map is closed.
    ValueMark mark;
    bool streams_items = false;
    std::vector<ValueMark> children;
    TextPosition key_position;
    std::optional<std::string> key;  // A key whose value has not been read yet.
    bool key_is_merge_key = false;
    std::set<std::string> merged;  // Keys added by `<<`, which the map's own keys may replace.
    std::map<std::string, Json> members;
  };

  bool ExpectsKey() const;
  Result<void> AcceptKey(const Json& key, TextPosition position, bool is_merge_key);
  ValueMark MarkValue(TextPosition position);
  Result<void> AttachToParent(Json value, ValueMark mark);
  Result<void> Merge(OpenContainer& container, const Json& source, TextPosition position);
  Result<void> Emit(const DocumentSink& sink, Json json, ValueMark mark);

  std::string file_;
  const DocumentSinks& sinks_;
  std::vector<OpenContainer> open_containers_;
  std::size_t values_in_memory_ = 0;
  std::size_t values_outside_items_ = 0;  // When the list of streamed items was opened.
  std::optional<Error> kubernetes_object_error_;
};

}  // namespace scrim::inline base
