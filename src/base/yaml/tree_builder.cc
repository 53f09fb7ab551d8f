#include "base/yaml/tree_builder.h"

#include <algorithm>

#include "base/yaml/scalar.h"

namespace scrim::inline base {
namespace {

constexpr std::size_t kBytesPerValue = 64;

}  // namespace

tl::unexpected<Error> TreeBuilder::FailAt(Position position, std::string_view cause) const {
  return Fail("{}:{}:{}: {}", file_, position.line, position.column, cause);
}

bool TreeBuilder::WantsKey() const {
  return !frames_.empty() && frames_.back().value.json.is_object() && !frames_.back().key;
}

Result<void> TreeBuilder::Open(Json empty, Position position, Anchor anchor) {
  if (WantsKey()) return TakeKey(empty, position, false);
  if (frames_.size() >= kMaxNesting) {
    return FailAt(position, fmt::format("nesting is deeper than the limit of {}", kMaxNesting));
  }
  const bool streams = sinks_.item && empty.is_array() && anchor == 0 && frames_.size() == 1 &&
                       frames_[0].key == "items";
  const std::size_t mark = MarkValue(position);
  Frame& frame = frames_.emplace_back();
  frame.value = {std::move(empty), kBytesPerValue, 1};
  frame.anchor = anchor;
  frame.mark = mark;
  frame.streams_items = streams;
  return {};
}

Result<void> TreeBuilder::Close() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (frame.merged.is_object()) frame.value.json.insert(frame.merged.begin(), frame.merged.end());
  if (frame.anchor != 0) anchors_[frame.anchor] = frame.value;
  return Attach(std::move(frame.value), frame.mark);
}

Result<void> TreeBuilder::Scalar(Json value, Position position, Anchor anchor) {
  const std::size_t text_bytes = value.is_string() ? value.get_ref<std::string&>().size() : 0;
  Value leaf{std::move(value), kBytesPerValue + text_bytes, 0};
  if (anchor != 0) anchors_[anchor] = leaf;
  return TakeLeaf(std::move(leaf), position);
}

Result<void> TreeBuilder::YamlScalar(std::string_view tag, const std::string& text,
                                     Position position, Anchor anchor) {
  if (text == "<<" && tag == "?" && WantsKey()) return TakeKey(text, position, true);
  Result<Json> value = ResolveScalar(tag, text);
  if (!value) return FailAt(position, value.error().message);
  return Scalar(std::move(*value), position, anchor);
}

Result<void> TreeBuilder::Alias(Anchor anchor, Position position) {
  const auto found = anchors_.find(anchor);
  if (found == anchors_.end()) return FailAt(position, "this alias is inside its own anchor");
  alias_bytes_ += found->second.bytes;
  if (alias_bytes_ > kMaxAliasBytes) {
    return FailAt(position,
                  fmt::format("aliases expand past the limit of {} MiB", kMaxAliasBytes >> 20));
  }
  if (frames_.size() + found->second.depth > kMaxNesting) {
    return FailAt(position,
                  fmt::format("this alias nests deeper than the limit of {}", kMaxNesting));
  }
  return TakeLeaf(found->second, position);
}

Result<void> TreeBuilder::TakeLeaf(Value value, Position position) {
  if (WantsKey()) return TakeKey(value.json, position, false);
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
  if (!merges && frame.value.json.contains(name)) {
    std::size_t first = frame.mark + 1;
    while (marks_[first].key != name) first += marks_[first].descendants + 1;
    return FailAt(position, fmt::format("key {} is repeated; it is also on line {}", Quote(name),
                                        marks_[first].position.line));
  }
  frame.value.bytes += name.size();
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

Result<void> TreeBuilder::Attach(Value value, std::size_t mark) {
  if (marks_.size() > kMaxValues) {
    return FailAt(
        marks_[mark].position,
        fmt::format("one document or item holds more than the limit of {} values", kMaxValues));
  }
  marks_[mark].descendants = marks_.size() - mark - 1;
  if (frames_.empty()) {
    anchors_.clear();
    return Emit(sinks_.document, std::move(value.json), mark);
  }
  Frame& parent = frames_.back();
  if (parent.streams_items) return Emit(sinks_.item, std::move(value.json), mark);
  parent.value.bytes += value.bytes;
  parent.value.depth = std::max(parent.value.depth, value.depth + 1);
  if (!parent.key) {
    parent.value.json.push_back(std::move(value.json));
    return {};
  }
  std::string key = std::move(*parent.key);
  parent.key.reset();
  if (parent.key_merges) return Merge(parent, std::move(value.json), marks_[mark].position);
  parent.value.json.emplace(std::move(key), std::move(value.json));
  return {};
}

Result<void> TreeBuilder::Merge(Frame& frame, Json source, Position position) {
  if (!source.is_array()) source = Json::array({std::move(source)});
  if (frame.merged.is_null()) frame.merged = Json::object();
  for (const Json& map : source) {
    if (!map.is_object()) return FailAt(position, "<< takes a map or a list of maps");
    frame.merged.insert(map.begin(), map.end());
  }
  return {};
}

Result<void> TreeBuilder::Emit(const DocumentSink& sink, Json json, std::size_t mark) {
  const auto first = marks_.begin() + static_cast<std::ptrdiff_t>(mark);
  Document document{
      file_, std::move(json), {std::move_iterator(first), std::move_iterator(marks_.end())}};
  marks_.resize(mark);
  if (document.json.is_null()) return {};
  return sink(std::move(document));
}

}  // namespace scrim::inline base
