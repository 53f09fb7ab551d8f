#include "base/yaml/document_builder.h"

#include <algorithm>

namespace scrim::inline base {
namespace {

constexpr std::size_t kMaxNesting = 200;

/// How many values may be in memory at once: those of one document, or of one of its `items`.
constexpr std::size_t kMaxValues = 2'000'000;

}  // namespace

tl::unexpected<Error> DocumentBuilder::FailAt(TextPosition position, std::string_view cause) const {
  return Fail("{}:{}:{}: {}", file_, position.line, position.column, cause);
}

bool DocumentBuilder::ExpectsKey() const {
  return !open_containers_.empty() && open_containers_.back().value.is_object() &&
         !open_containers_.back().key;
}

Result<void> DocumentBuilder::Open(Json empty, TextPosition position) {
  if (ExpectsKey()) return AcceptKey(empty, position, false);
  if (open_containers_.size() >= kMaxNesting) {
    return FailAt(position, fmt::format("nesting is deeper than the limit of {}", kMaxNesting));
  }
  const bool streams = sinks_.item && empty.is_array() && open_containers_.size() == 1 &&
                       open_containers_[0].key == "items";
  open_containers_.push_back({std::move(empty), MarkValue(position), streams});
  if (streams) values_outside_items_ = values_in_memory_;
  return {};
}

Result<void> DocumentBuilder::Close() {
  OpenContainer container = std::move(open_containers_.back());
  open_containers_.pop_back();
  if (container.value.is_object()) {
    container.value = Json::Members(std::move_iterator(container.members.begin()),
                                    std::move_iterator(container.members.end()));
  }
  if (!container.children.empty()) {
    container.mark.children =
        std::make_shared<const std::vector<ValueMark>>(std::move(container.children));
  }
  return AttachToParent(std::move(container.value), std::move(container.mark));
}

Result<void> DocumentBuilder::Scalar(Json value, TextPosition position, bool is_merge_key) {
  if (ExpectsKey()) return AcceptKey(value, position, is_merge_key);
  return AttachToParent(std::move(value), MarkValue(position));
}

Result<void> DocumentBuilder::AcceptKey(const Json& key, TextPosition position, bool is_merge_key) {
  if (key.is_structured()) {
    return FailAt(position,
                  "a key cannot be a map or list (is this a template that was not rendered?)");
  }
  if (key.is_null()) return FailAt(position, "a key cannot be empty or null");
  std::string name = key.is_string() ? key.text() : Dump(key);
  OpenContainer& container = open_containers_.back();
  if (!is_merge_key && container.merged.erase(name) == 0 && container.members.contains(name)) {
    const auto first = std::ranges::find(container.children, name, &ValueMark::key);
    return FailAt(position, fmt::format("key {} is repeated; it is also on line {}", Quote(name),
                                        first->position.line));
  }
  container.key_position = position;
  container.key = std::move(name);
  container.key_is_merge_key = is_merge_key;
  return {};
}

ValueMark DocumentBuilder::MarkValue(TextPosition position) {
  ++values_in_memory_;
  if (open_containers_.empty()) return {.position = position};
  const OpenContainer& parent = open_containers_.back();
  return {parent.key.value_or(""), parent.key ? parent.key_position : position};
}

Result<void> DocumentBuilder::AttachToParent(Json value, ValueMark mark) {
  if (values_in_memory_ > kMaxValues) {
    return FailAt(
        mark.position,
        fmt::format("one document or item holds more than the limit of {} values", kMaxValues));
  }
  if (open_containers_.empty()) return Emit(sinks_.document, std::move(value), std::move(mark));
  OpenContainer& parent = open_containers_.back();
  if (parent.streams_items) return Emit(sinks_.item, std::move(value), std::move(mark));
  parent.children.push_back(std::move(mark));
  if (!parent.key) {
    parent.value.push_back(std::move(value));
    return {};
  }
  std::string key = std::move(*parent.key);
  parent.key.reset();
  if (parent.key_is_merge_key) return Merge(parent, value, parent.key_position);
  parent.members[std::move(key)] = std::move(value);
  return {};
}

// kubectl lets a `<<` replace the keys above it, where YAML keeps them.
Result<void> DocumentBuilder::Merge(OpenContainer& container, const Json& source,
                                    TextPosition position) {
  std::map<std::string, Json> merged_entries;
  const Json maps = source.is_array() ? source : Json::array({source});
  for (const Json& map : maps.elements()) {
    if (!map.is_object()) return FailAt(position, "<< takes a map or a list of maps");
    merged_entries.insert(map.members().begin(), map.members().end());
  }
  for (auto& [key, value] : merged_entries) {
    if (!container.members.contains(key)) {
      container.merged.insert(key);
      container.members[key] = std::move(value);
    } else if (container.members[key] != value) {
      return FailAt(position, fmt::format("this << sets {} again, and kubectl would take its value "
                                          "where YAML keeps the first; {}",
                                          Quote(key),
                                          container.merged.contains(key)
                                              ? "write one << with a list, in which the first wins"
                                              : "put << above the map's own keys"));
    }
  }
  return {};
}

Result<void> DocumentBuilder::Emit(const DocumentSink& sink, Json json, ValueMark mark) {
  Document document{file_, std::move(json), std::move(mark)};
  values_in_memory_ = open_containers_.empty() ? 0 : values_outside_items_;
  if (kubernetes_object_error_ && document.json.contains("apiVersion"))
    return tl::unexpected(*kubernetes_object_error_);
  if (open_containers_.empty()) kubernetes_object_error_.reset();
  if (document.json.is_null()) return {};
  return sink(std::move(document));
}

}  // namespace scrim::inline base
