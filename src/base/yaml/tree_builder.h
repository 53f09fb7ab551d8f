#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/yaml/document.h"

namespace scrim::inline base {

inline constexpr std::size_t kMaxNesting = 200;

/// What all the aliases of a file may expand to, counting each value as its text plus 64 bytes.
inline constexpr std::size_t kMaxAliasBytes = std::size_t{128} << 20;

/// How many values may be in memory at once: those of one document, or of one of its `items`.
inline constexpr std::size_t kMaxValues = 2'000'000;

/// Assembles the events of a YAML or JSON parser into Documents: resolves aliases and merge keys,
/// refuses repeated keys, and enforces the limits above. After an error it must not be used.
class TreeBuilder {
 public:
  /// The parser's number for an anchor; 0 is none.
  using Anchor = std::size_t;

  TreeBuilder(std::string file, const DocumentSinks& sinks)
      : file_(std::move(file)), sinks_(sinks) {}

  /// Starts a map or list; `empty` is an empty one of its kind.
  Result<void> Open(Json empty, Position position, Anchor anchor = 0);
  Result<void> Close();

  /// In a map, scalars alternate between key and value.
  Result<void> Scalar(Json value, Position position, Anchor anchor = 0);

  /// The same for YAML's text, with a `tag` as for ResolveScalar. An unquoted `<<` key merges.
  Result<void> YamlScalar(std::string_view tag, const std::string& text, Position position,
                          Anchor anchor);
  Result<void> Alias(Anchor anchor, Position position);

  tl::unexpected<Error> FailAt(Position position, std::string_view cause) const;

 private:
  struct Value {
    Json json;
    std::size_t bytes = 0;
    std::size_t depth = 0;
  };

  struct Frame {
    Value value;
    Anchor anchor = 0;
    std::size_t mark = 0;
    std::optional<std::string> key;  // Read, and waiting for its value.
    bool key_merges = false;
    Json merged;  // What `<<` brought; the map's own keys win over it.
    bool streams_items = false;
  };

  bool WantsKey() const;
  Result<void> TakeKey(const Json& key, Position position, bool merges);
  Result<void> TakeLeaf(Value value, Position position);
  std::size_t MarkValue(Position position);
  Result<void> Attach(Value value, std::size_t mark);
  Result<void> Merge(Frame& frame, Json source, Position position);
  Result<void> Emit(const DocumentSink& sink, Json json, std::size_t mark);

  std::string file_;
  const DocumentSinks& sinks_;
  std::vector<Frame> frames_;
  std::vector<Mark> marks_;
  std::map<Anchor, Value> anchors_;
  std::size_t alias_bytes_ = 0;
};

}  // namespace scrim::inline base
