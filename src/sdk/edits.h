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

/// In this order. The count is then clamped.
struct CounterEdit {
  std::optional<std::int64_t> capacity;
  std::optional<std::int64_t> count;
  std::int64_t difference = 0;
};

/// In this order. The list is then cut to its capacity.
struct ListEdit {
  std::optional<std::int64_t> capacity;
  std::optional<Strings> values;
  std::set<std::string> removed;
  Strings added;
};

/// What a game asks to change, apart from the state. Counters and lists change by differences,
/// since allocations change them too.
struct Edits {
  StringMap labels;
  StringMap annotations;
  std::map<std::string, CounterEdit> counters;
  std::map<std::string, ListEdit> lists;
  std::optional<model::Players> players;

  /// Counters and lists that the server lacks are skipped.
  void ApplyTo(model::GameServer& server) const;

  /// Makes these edits do what they did, and then what `later` does.
  void Append(const Edits& later);

  /// One part for each label, annotation, counter and list.
  std::vector<Edits> Parts() const;

  /// `label "a", counter "b"`, for logs.
  std::string Describe() const;

  /// About how many bytes they take.
  std::size_t Weight() const;
};

/// The same measure, of the part of a server that a game can grow.
std::size_t WeightOf(const model::GameServer& server);

}  // namespace scrim::sdk
