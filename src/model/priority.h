#pragma once

#include "model/game_server.h"

namespace scrim::model {

/// Orders servers by the available capacity of a counter or list.
struct Priority {
  enum class Type { kCounter, kList };

  Type type = Type::kCounter;
  std::string key;
  bool descending = false;

  bool operator==(const Priority&) const = default;
};

using Priorities = std::vector<Priority>;

/// Smaller keys sort first. A server that lacks the counter or list sorts after those that have it.
using PrioritySortKey = std::vector<std::pair<bool, std::int64_t>>;

Priorities ReadPriorities(const Field& list);
PrioritySortKey PrioritySortKeyOf(const GameServer& server, const Priorities& priorities);

/// Go's clients send an empty string for a choice that they leave to the default.
template <typename Enum>
Enum ChoiceOrFirst(const Field& field, const Strings& names) {
  return field.String().empty() ? Enum() : field.Choice<Enum>(names);
}

}  // namespace scrim::model
