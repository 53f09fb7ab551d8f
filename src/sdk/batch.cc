#include "sdk/batch.h"

namespace scrim::sdk {
namespace {

using model::State;
using Int64 = std::numeric_limits<std::int64_t>;

constexpr std::array kRequestedStates{State::kRequestReady, State::kReserved, State::kAllocated,
                                      State::kShutdown, State::kUnhealthy};

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::optional<std::int64_t> AmountIfGiven(const Field& field) {
  return field.present() ? std::optional(model::ReadAmount(field)) : std::nullopt;
}

std::optional<std::string> TextIfGiven(const Field& field) {
  return field.present() ? std::optional(field.String()) : std::nullopt;
}

StringMap ReadSdkKeys(const Field& field) {
  StringMap map = field.Map();
  for (const auto& [key, value] : map) {
    if (!key.starts_with(kSdkKeyPrefix)) field[key].Invalid("is no key of the SDK");
  }
  return map;
}

Edits ReadEdits(const Field& field) {
  Edits edits{ReadSdkKeys(field["labels"]), ReadSdkKeys(field["annotations"])};
  for (const std::string& name : field["counters"].Keys()) {
    const Field edit = field["counters"][name];
    edits.counters[name] = {AmountIfGiven(edit["capacity"]), AmountIfGiven(edit["count"]),
                            edit["difference"].Int64(0, Int64::min(), Int64::max())};
  }
  for (const std::string& name : field["lists"].Keys()) {
    const Field edit = field["lists"][name];
    const Strings removed = edit["removed"].StringList();
    edits.lists[name] = {.capacity = AmountIfGiven(edit["capacity"]),
                         .removed = {removed.begin(), removed.end()},
                         .added = edit["added"].StringList()};
    if (edit["values"].present()) edits.lists[name].values = edit["values"].StringList();
  }
  if (const Field players = field["players"]; players.present())
    edits.players = {players["capacity"].Int64(0, Int64::min(), Int64::max()),
                     players["ids"].StringList()};
  return edits;
}

Wish ReadWish(const Field& field) {
  Strings names;
  std::ranges::transform(kRequestedStates, std::back_inserter(names),
                         [](State state) { return NameOf(state); });
  return {kRequestedStates.at(field["state"].Choice<std::size_t>(names)), field["span"].Span(),
          field["made"].Moment().value_or(Time()), TextIfGiven(field["knownAllocation"]),
          TextIfGiven(field["ownAllocation"])};
}

}  // namespace

std::string Batch::Describe() const {
  std::string edited = edits.Describe();
  if (!wish) return edited;
  return fmt::format("{}{}the state {}", edited, edited.empty() ? "" : ", ", NameOf(wish->state));
}

Json BatchJson(const Batch& batch) {
  const Edits& edits = batch.edits;
  Json json = Json::object();
  if (!batch.name.empty()) json = {{"name", batch.name}, {"granted", batch.granted}};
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
  if (const std::optional<Wish>& wish = batch.wish) {
    json["request"] = {{"state", NameOf(wish->state)},
                       {"span", FormatDuration(wish->span)},
                       {"made", wish->Stamp()},
                       {"knownAllocation", OrNull(wish->known_allocation)},
                       {"ownAllocation", OrNull(wish->own_allocation)}};
  }
  return json;
}

Batch ReadBatch(const Field& field) {
  Batch batch{.edits = ReadEdits(field),
              .name = field["name"].String(),
              .granted = field["granted"].Bool()};
  if (field["request"].present()) batch.wish = ReadWish(field["request"]);
  return batch;
}

}  // namespace scrim::sdk
