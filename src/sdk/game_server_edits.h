#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/game_server.h"

namespace scrim::sdk {

/// The start of every label and annotation that a game can set.
inline constexpr std::string_view kSdkKeyPrefix = "agones.dev/sdk-";

/// The fields are applied in this order. The count is then clamped.
struct CounterEdit {
  std::optional<std::int64_t> capacity;
  std::optional<std::int64_t> count;
  std::int64_t difference = 0;
};

/// The fields are applied in this order. The list is then truncated to its capacity.
struct ListEdit {
  std::optional<std::int64_t> capacity;
  std::optional<Strings> values;
  std::set<std::string> removed;
  Strings added;
};

/// What a game asks to change, apart from the state. Counters and lists change by differences,
/// since allocations change them too.
struct GameServerEdits {
  StringMap labels;
  StringMap annotations;
  std::map<std::string, CounterEdit> counters;
  std::map<std::string, ListEdit> lists;
  std::optional<model::Players> players;

  /// Counters and lists that the server lacks are skipped.
  void ApplyTo(model::GameServer& server) const;

  /// Merges `later` in, so that applying the result equals applying both in order.
  void Append(const GameServerEdits& later);

  /// One edit for each label, annotation, counter and list.
  std::vector<GameServerEdits> SplitIntoSingleEdits() const;

  /// `label "a", counter "b"`, for logs.
  std::string Describe() const;

  std::size_t EstimatedBytes() const;
};

/// Counts only the fields that a game can enlarge.
std::size_t EstimatedBytesOf(const model::GameServer& server);

}  // namespace scrim::sdk
