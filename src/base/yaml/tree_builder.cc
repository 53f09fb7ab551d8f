#include "base/yaml/tree_builder.h"

namespace scrim::inline base {
namespace {

constexpr std::size_t kMaxNesting = 200;

/// How many values may be in memory at once: those of one document, or of one of its `items`.
constexpr std::size_t kMaxValues = 2'000'000;

}  // namespace

tl::unexpected<Error> TreeBuilder::FailAt(Position position, std::string_view cause) const {
  return Fail("{}:{}:{}: {}", file_, position.line, position.column, cause);
}

bool TreeBuilder::WantsKey() const {
  return !frames_.empty() && frames_.back().value.is_object() && !frames_.back().key;
}

Result<void> TreeBuilder::Open(Json empty, Position position) {
  if (WantsKey()) return TakeKey(empty, position, false);
  if (frames_.size() >= kMaxNesting) {
    return FailAt(position, fmt::format("nesting is deeper than the limit of {}", kMaxNesting));
  }
  const bool streams =
      sinks_.item && empty.is_array() && frames_.size() == 1 && frames_[0].key == "items";
  frames_.push_back({std::move(empty), MarkValue(position), streams});
  return {};
}

Result<void> TreeBuilder::Close() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  return Attach(std::move(frame.value), frame.mark);
}

Result<void> TreeBuilder::Scalar(Json value, Position position, bool merges) {
  if (WantsKey()) return TakeKey(value, position, merges);
  return Attach(std::move(value), MarkValue(position));
}

Result<void> TreeBuilder::TakeKey(const Json& key, Position position, bool merges) {
  if (key.is_structured()) {
    return FailAt(position,
                  "a key cannot be a map or list (is this a template that was not rendered?)");
  }
  if (key.is_null()) return FailAt(position, "a key cannot be empty or null");
  std::string name = key.is_string() ? key.get<std::string>() : Dump(key);
  Frame& frame = frames_.back();
  if (!merges && frame.merged.erase(name) == 0 && frame.value.contains(name)) {
    std::size_t first = frame.mark + 1;
    while (marks_[first].key != name) first += marks_[first].descendants + 1;
    return FailAt(position, fmt::format("key {} is repeated; it is also on line {}", Quote(name),
                                        marks_[first].position.line));
  }
  marks_.push_back({name, position});
  frame.key = std::move(name);
  frame.key_merges = merges;
  return {};
}

std::size_t TreeBuilder::MarkValue(Position position) {
  const bool marked_by_key = !frames_.empty() && frames_.back().key;
  if (!marked_by_key) marks_.push_back({.position = position});
  return marks_.size() - 1;
}

Result<void> TreeBuilder::Attach(Json value, std::size_t mark) {
  if (marks_.size() > kMaxValues) {
    return FailAt(
        marks_[mark].position,
        fmt::format("one document or item holds more than the limit of {} values", kMaxValues));
  }
  marks_[mark].descendants = marks_.size() - mark - 1;
  if (frames_.empty()) return Emit(sinks_.document, std::move(value), mark);
  Frame& parent = frames_.back();
  if (parent.streams_items) return Emit(sinks_.item, std::move(value), mark);
  if (!parent.key) {
    parent.value.push_back(std::move(value));
    return {};
  }
  std::string key = std::move(*parent.key);
  parent.key.reset();
  if (parent.key_merges) return Merge(parent, std::move(value), marks_[mark].position);
  parent.value[std::move(key)] = std::move(value);
  return {};
}

// kubectl lets a `<<` replace the keys above it, where YAML keeps them.
Result<void> TreeBuilder::Merge(Frame& frame, Json source, Position position) {
  if (!source.is_array()) source = Json::array({std::move(source)});
  Json::object_t brought;
  for (Json& map : source) {
    if (!map.is_object()) return FailAt(position, "<< takes a map or a list of maps");
    brought.merge(map.get_ref<Json::object_t&>());
  }
  for (auto& [key, value] : brought) {
    if (!frame.value.contains(key)) {
      frame.merged.insert(key);
      frame.value[key] = std::move(value);
    } else if (frame.value[key] != value) {
      return FailAt(position, fmt::format("this << sets {} again, and kubectl would take its value "
                                          "where YAML keeps the first; {}",
                                          Quote(key),
                                          frame.merged.contains(key)
                                              ? "write one << with a list, in which the first wins"
                                              : "put << above the map's own keys"));
    }
  }
  return {};
}

Result<void> TreeBuilder::Emit(const DocumentSink& sink, Json json, std::size_t mark) {
  const auto first = marks_.begin() + static_cast<std::ptrdiff_t>(mark);
  Document document{
      file_, std::move(json), {std::move_iterator(first), std::move_iterator(marks_.end())}};
  marks_.resize(mark);
  if (object_error_ && document.json.contains("apiVersion")) return tl::unexpected(*object_error_);
  if (frames_.empty()) object_error_.reset();
  if (document.json.is_null()) return {};
  return sink(std::move(document));
}

}  // namespace scrim::inline base
