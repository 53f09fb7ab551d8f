#include "model/priority.h"

namespace scrim::model {
namespace {

std::optional<std::int64_t> AvailableCapacity(const GameServerStatus& status,
                                              const Priority& priority) {
  if (priority.type == Priority::Type::kCounter) {
    const auto counter = status.counters.find(priority.key);
    if (counter == status.counters.end()) return std::nullopt;
    return counter->second.capacity - counter->second.count;
  }
  const auto list = status.lists.find(priority.key);
  if (list == status.lists.end()) return std::nullopt;
  return list->second.capacity - std::ssize(list->second.values);
}

}  // namespace

Priorities ReadPriorities(const Field& list) {
  Priorities priorities;
  for (const Field& item : list.Items()) {
    priorities.push_back({item.Required("type").Choice<Priority::Type>({"Counter", "List"}),
                          item.Required("key").String(),
                          ChoiceOrFirst<bool>(item["order"], {"Ascending", "Descending"})});
    if (priorities.back().key.empty()) item["key"].Invalid("may not be empty");
  }
  return priorities;
}

PrioritySortKey PrioritySortKeyOf(const GameServer& server, const Priorities& priorities) {
  PrioritySortKey priority_key;
  for (const Priority& priority : priorities) {
    const std::optional<std::int64_t> available = AvailableCapacity(server.status, priority);
    priority_key.emplace_back(!available, available.value_or(0) * (priority.descending ? -1 : 1));
  }
  return priority_key;
}

}  // namespace scrim::model
