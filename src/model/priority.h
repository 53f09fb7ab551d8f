#pragma once

#include "model/game_server.h"

namespace scrim::model {

/// Orders servers by the room that is left in a counter or list.
struct Priority {
  enum class Type { kCounter, kList };

  Type type = Type::kCounter;
  std::string key;
  bool descending = false;

  bool operator==(const Priority&) const = default;
};

using Priorities = std::vector<Priority>;

/// The smaller comes first. A server that lacks a key comes after those that have it.
using Standing = std::vector<std::pair<bool, std::int64_t>>;

Priorities ReadPriorities(const Field& list);
Standing StandingOf(const GameServer& server, const Priorities& priorities);

/// Go's clients send an empty string for a choice that they leave to the default.
template <typename Enum>
Enum ChoiceOrFirst(const Field& field, const Strings& names) {
  return field.String().empty() ? Enum() : field.Choice<Enum>(names);
}

}  // namespace scrim::model
