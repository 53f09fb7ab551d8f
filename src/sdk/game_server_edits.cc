#include "sdk/game_server_edits.h"

#include <algorithm>
#include <limits>

namespace scrim::sdk {
namespace {

/// The quotes and commas around a string in JSON.
constexpr std::size_t kJsonOverheadBytes = 6;

std::int64_t SaturatedSum(std::int64_t a, std::int64_t b) {
  using Limits = std::numeric_limits<std::int64_t>;
  std::int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? Limits::max() : Limits::min();
}

void Apply(const CounterEdit& edit, model::CounterState& counter) {
  counter.capacity = edit.capacity.value_or(counter.capacity);
  const std::int64_t count = SaturatedSum(edit.count.value_or(counter.count), edit.difference);
  counter.count = std::clamp<std::int64_t>(count, 0, counter.capacity);
}

void Apply(const ListEdit& edit, model::ListState& list) {
  list.capacity = edit.capacity.value_or(list.capacity);
  Strings values = edit.values.value_or(list.values);
  std::erase_if(values, [&](const std::string& value) { return edit.removed.contains(value); });
  values.insert(values.end(), edit.added.begin(), edit.added.end());
  list.values.clear();
  std::set<std::string_view> seen;
  for (const std::string& value : values) {
    if (std::ssize(list.values) < list.capacity && seen.insert(value).second)
      list.values.push_back(value);
  }
}

void MergeLaterEdit(CounterEdit& edit, const CounterEdit& later) {
  if (later.capacity) edit.capacity = later.capacity;
  if (later.count) edit = {edit.capacity, later.count};
  edit.difference = SaturatedSum(edit.difference, later.difference);
}

void MergeLaterEdit(ListEdit& edit, const ListEdit& later) {
  if (later.capacity) edit.capacity = later.capacity;
  if (later.values) edit = {edit.capacity, later.values};
  std::erase_if(edit.added,
                [&](const std::string& value) { return later.removed.contains(value); });
  edit.removed.insert(later.removed.begin(), later.removed.end());
  edit.added.insert(edit.added.end(), later.added.begin(), later.added.end());
}

template <typename Range>
std::size_t BytesOfStrings(const Range& strings) {
  std::size_t bytes = 0;
  for (const std::string& text : strings) bytes += text.size() + kJsonOverheadBytes;
  return bytes;
}

std::size_t BytesOfMap(const StringMap& map) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : map) bytes += key.size() + value.size() + kJsonOverheadBytes;
  return bytes;
}

}  // namespace

void GameServerEdits::ApplyTo(model::GameServer& server) const {
  const auto apply_each = [](const auto& edits, auto& targets) {
    for (const auto& [name, edit] : edits) {
      if (const auto target = targets.find(name); target != targets.end())
        Apply(edit, target->second);
    }
  };
  for (const auto& [key, value] : labels) server.labels[key] = value;
  for (const auto& [key, value] : annotations) server.annotations[key] = value;
  apply_each(counters, server.status.counters);
  apply_each(lists, server.status.lists);
  if (players) server.status.players = players;
}

void GameServerEdits::Append(const GameServerEdits& later) {
  for (const auto& [key, value] : later.labels) labels[key] = value;
  for (const auto& [key, value] : later.annotations) annotations[key] = value;
  for (const auto& [name, edit] : later.counters) MergeLaterEdit(counters[name], edit);
  for (const auto& [name, edit] : later.lists) MergeLaterEdit(lists[name], edit);
  if (later.players) players = later.players;
}

std::vector<GameServerEdits> GameServerEdits::SplitIntoSingleEdits() const {
  std::vector<GameServerEdits> parts;
  for (const auto& entry : labels) parts.push_back({.labels = {entry}});
  for (const auto& entry : annotations) parts.push_back({.annotations = {entry}});
  for (const auto& entry : counters) parts.push_back({.counters = {entry}});
  for (const auto& entry : lists) parts.push_back({.lists = {entry}});
  if (players) parts.push_back({.players = players});
  return parts;
}

std::string GameServerEdits::Describe() const {
  Strings names;
  const auto name_each = [&names](std::string_view noun, const auto& entries) {
    for (const auto& entry : entries)
      names.push_back(fmt::format("{} {}", noun, Quote(entry.first)));
  };
  name_each("label", labels);
  name_each("annotation", annotations);
  name_each("counter", counters);
  name_each("list", lists);
  if (players) names.emplace_back("the players");
  return Join(names);
}

std::size_t GameServerEdits::EstimatedBytes() const {
  std::size_t bytes = BytesOfMap(labels) + BytesOfMap(annotations);
  bytes += (counters.size() + lists.size()) * kJsonOverheadBytes;
  for (const auto& [name, edit] : lists) {
    bytes += BytesOfStrings(edit.removed) + BytesOfStrings(edit.added);
    if (edit.values) bytes += BytesOfStrings(*edit.values);
  }
  return bytes + (players ? kJsonOverheadBytes + BytesOfStrings(players->ids) : 0);
}

std::size_t EstimatedBytesOf(const model::GameServer& server) {
  std::size_t bytes = BytesOfMap(server.labels) + BytesOfMap(server.annotations);
  for (const auto& [name, list] : server.status.lists) bytes += BytesOfStrings(list.values);
  return bytes + (server.status.players ? BytesOfStrings(server.status.players->ids) : 0);
}

}  // namespace scrim::sdk
