#include "sdk/write_batch.h"

namespace scrim::sdk {
namespace {

using model::GameServerState;
using Int64 = std::numeric_limits<std::int64_t>;

constexpr std::array kRequestedStates{GameServerState::kRequestReady, GameServerState::kReserved,
                                      GameServerState::kAllocated, GameServerState::kShutdown,
                                      GameServerState::kUnhealthy};

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::optional<std::int64_t> ReadOptionalAmount(const Field& field) {
  return field.present() ? std::optional(model::ReadNonNegativeInt(field)) : std::nullopt;
}

std::optional<std::string> ReadOptionalString(const Field& field) {
  return field.present() ? std::optional(field.String()) : std::nullopt;
}

StringMap ReadSdkKeys(const Field& field) {
  StringMap map = field.Map();
  for (const auto& [key, value] : map) {
    if (!key.starts_with(kSdkKeyPrefix)) field[key].Invalid("is no key of the SDK");
  }
  return map;
}

GameServerEdits ReadEdits(const Field& field) {
  GameServerEdits edits{ReadSdkKeys(field["labels"]), ReadSdkKeys(field["annotations"])};
  for (const std::string& name : field["counters"].Keys()) {
    const Field edit = field["counters"][name];
    edits.counters[name] = {ReadOptionalAmount(edit["capacity"]), ReadOptionalAmount(edit["count"]),
                            edit["difference"].Int64(0, Int64::min(), Int64::max())};
  }
  for (const std::string& name : field["lists"].Keys()) {
    const Field edit = field["lists"][name];
    const Strings removed = edit["removed"].StringList();
    edits.lists[name] = {.capacity = ReadOptionalAmount(edit["capacity"]),
                         .removed = {removed.begin(), removed.end()},
                         .added = edit["added"].StringList()};
    if (edit["values"].present()) edits.lists[name].values = edit["values"].StringList();
  }
  if (const Field players = field["players"]; players.present())
    edits.players = {players["capacity"].Int64(0, Int64::min(), Int64::max()),
                     players["ids"].StringList()};
  return edits;
}

PendingState ReadPendingState(const Field& field) {
  Strings names;
  std::ranges::transform(kRequestedStates, std::back_inserter(names),
                         [](GameServerState state) { return NameOf(state); });
  return {kRequestedStates.at(field["state"].Choice<std::size_t>(names)),
          field["span"].AsDuration(), field["made"].AsTime().value_or(Time()),
          ReadOptionalString(field["knownAllocation"]), ReadOptionalString(field["ownAllocation"])};
}

}  // namespace

std::string WriteBatch::Describe() const {
  std::string edited = edits.Describe();
  if (!pending_state) return edited;
  return fmt::format("{}{}the state {}", edited, edited.empty() ? "" : ", ",
                     NameOf(pending_state->state));
}

Json BatchJson(const WriteBatch& batch) {
  const GameServerEdits& edits = batch.edits;
  Json json = Json::object();
  if (!batch.name.empty()) json = {{"name", batch.name}, {"granted", batch.state_applied}};
  for (const auto& [key, value] : edits.labels) json["labels"][key] = value;
  for (const auto& [key, value] : edits.annotations) json["annotations"][key] = value;
  for (const auto& [name, edit] : edits.counters) {
    json["counters"][name] = {{"capacity", OrNull(edit.capacity)},
                              {"count", OrNull(edit.count)},
                              {"difference", edit.difference}};
  }
  for (const auto& [name, edit] : edits.lists) {
    json["lists"][name] = {{"capacity", OrNull(edit.capacity)},
                           {"values", OrNull(edit.values)},
                           {"removed", edit.removed},
                           {"added", edit.added}};
  }
  if (edits.players)
    json["players"] = {{"capacity", edits.players->capacity}, {"ids", edits.players->ids}};
  if (const std::optional<PendingState>& pending_state = batch.pending_state) {
    json["request"] = {{"state", NameOf(pending_state->state)},
                       {"span", FormatDuration(pending_state->reserve_duration)},
                       {"made", pending_state->AllocationTimestamp()},
                       {"knownAllocation", OrNull(pending_state->known_allocation_timestamp)},
                       {"ownAllocation", OrNull(pending_state->own_allocation_timestamp)}};
  }
  return json;
}

WriteBatch ReadBatch(const Field& field) {
  WriteBatch batch{.edits = ReadEdits(field),
                   .name = field["name"].String(),
                   .state_applied = field["granted"].Bool()};
  if (field["request"].present()) batch.pending_state = ReadPendingState(field["request"]);
  return batch;
}

}  // namespace scrim::sdk
