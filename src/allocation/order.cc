#include "allocation/order.h"

namespace scrim::allocation {
namespace {

using model::ReadAmount;
using model::State;

/// An upper bound of 0 is none.
Bounds ReadBounds(const Field& map, const char* least, const char* most) {
  Bounds bounds{ReadAmount(map[least])};
  if (const std::int64_t given = ReadAmount(map[most]); given != 0) bounds.most = given;
  if (bounds.most < bounds.least)
    map[most].Invalid(fmt::format("must be 0, or at least {}", least));
  return bounds;
}

ServerSelector ReadServerSelector(const Field& field) {
  ServerSelector selector{kube::ReadSelector(field)};
  if (const Result<void> valid = selector.labels.Check(); !valid)
    field.Invalid(valid.error().message);
  if (model::ChoiceOrFirst<bool>(field["gameServerState"], {"Ready", "Allocated"}))
    selector.state = State::kAllocated;
  for (const std::string& name : field["counters"].Keys()) {
    const Field filter = field["counters"][name];
    selector.counters[name] = {ReadBounds(filter, "minCount", "maxCount"),
                               ReadBounds(filter, "minAvailable", "maxAvailable")};
  }
  for (const std::string& name : field["lists"].Keys()) {
    const Field filter = field["lists"][name];
    selector.lists[name] = {filter["containsValue"].String(),
                            ReadBounds(filter, "minAvailable", "maxAvailable")};
  }
  return selector;
}

std::vector<ServerSelector> ReadServerSelectors(const Field& spec) {
  std::vector<ServerSelector> ordered;
  for (const Field& item : spec["selectors"].Items()) ordered.push_back(ReadServerSelector(item));
  std::vector<ServerSelector> older;
  for (const Field& item : spec["preferred"].Items()) older.push_back(ReadServerSelector(item));
  older.push_back(ReadServerSelector(spec["required"]));
  return ordered.empty() ? older : ordered;
}

CounterAction ReadCounterAction(const Field& field) {
  CounterAction action;
  if (field["capacity"].present()) action.capacity = ReadAmount(field["capacity"]);
  if (!field["action"].present() && !field["amount"].present()) return action;
  const bool down = field.Required("action").Choice<bool>({"Increment", "Decrement"});
  action.change = ReadAmount(field.Required("amount")) * (down ? -1 : 1);
  return action;
}

ListAction ReadListAction(const Field& field) {
  ListAction action{.add = field["addValues"].StringList(),
                    .remove = field["deleteValues"].StringList()};
  if (field["capacity"].present()) action.capacity = ReadAmount(field["capacity"]);
  return action;
}

}  // namespace

bool ServerSelector::Matches(const model::GameServer& server) const {
  const model::GameServerStatus& status = server.status;
  const auto counter_fits = [&status](const auto& entry) {
    const auto found = status.counters.find(entry.first);
    return found != status.counters.end() && entry.second.count.Contain(found->second.count) &&
           entry.second.available.Contain(found->second.capacity - found->second.count);
  };
  const auto list_fits = [&status](const auto& entry) {
    const auto found = status.lists.find(entry.first);
    if (found == status.lists.end()) return false;
    const auto& [capacity, values] = found->second;
    return entry.second.available.Contain(capacity - std::ssize(values)) &&
           (entry.second.value.empty() || std::ranges::count(values, entry.second.value) > 0);
  };
  return status.state == state && !server.meta.deleting && labels.Matches(server.labels) &&
         std::ranges::all_of(counters, counter_fits) && std::ranges::all_of(lists, list_fits);
}

bool Order::Matches(const model::GameServer& server) const {
  return server.meta.key.ns == ns && !refused.contains(server.meta.uid) &&
         std::ranges::any_of(selectors,
                             [&](const ServerSelector& one) { return one.Matches(server); });
}

bool Order::TakesAllocated() const {
  return std::ranges::count(selectors, State::kAllocated, &ServerSelector::state) > 0;
}

bool Order::UsesCountersOrLists() const {
  return !priorities.empty() || !counters.empty() || !lists.empty() ||
         std::ranges::any_of(selectors, [](const ServerSelector& one) {
           return !one.counters.empty() || !one.lists.empty();
         });
}

Order ReadOrder(const Field& object) {
  const Field spec = object["spec"];
  if (const Field enabled = spec["multiClusterSetting"]["enabled"]; enabled.Bool())
    enabled.Invalid("Scrim allocates only in its own cluster; ask each cluster in turn");
  Order order{.key = object["metadata"]["annotations"][kKeyAnnotation].String(),
              .selectors = ReadServerSelectors(spec),
              .scheduling = model::ChoiceOrFirst<model::Scheduling>(spec["scheduling"],
                                                                    model::kSchedulingNames),
              .priorities = model::ReadPriorities(spec["priorities"]),
              .patch = model::ReadMetadataPatch(spec["metadata"])};
  for (const std::string& name : spec["counters"].Keys())
    order.counters[name] = ReadCounterAction(spec["counters"][name]);
  for (const std::string& name : spec["lists"].Keys())
    order.lists[name] = ReadListAction(spec["lists"][name]);
  return order;
}

}  // namespace scrim::allocation
