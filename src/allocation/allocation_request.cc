#include "allocation/allocation_request.h"

namespace scrim::allocation {
namespace {

using model::GameServerState;
using model::ReadNonNegativeInt;

/// An upper bound of 0 means no limit.
InclusiveRange ReadInclusiveRange(const Field& map, const char* min, const char* max) {
  InclusiveRange range{ReadNonNegativeInt(map[min])};
  if (const std::int64_t given = ReadNonNegativeInt(map[max]); given != 0) range.max = given;
  if (range.max < range.min) map[max].Invalid(fmt::format("must be 0, or at least {}", min));
  return range;
}

ServerSelector ReadServerSelector(const Field& field) {
  ServerSelector selector{kube::ReadSelector(field)};
  if (const Result<void> valid = selector.labels.Check(); !valid)
    field.Invalid(valid.error().message);
  if (field["players"].present())
    field["players"].Invalid("Scrim does not select by players; remove this, or use a list");
  if (model::ChoiceOrFirst<bool>(field["gameServerState"], {"Ready", "Allocated"}))
    selector.state = GameServerState::kAllocated;
  for (const std::string& name : field["counters"].Keys()) {
    const Field filter = field["counters"][name];
    selector.counters[name] = {ReadInclusiveRange(filter, "minCount", "maxCount"),
                               ReadInclusiveRange(filter, "minAvailable", "maxAvailable")};
  }
  for (const std::string& name : field["lists"].Keys()) {
    const Field filter = field["lists"][name];
    selector.lists[name] = {filter["containsValue"].String(),
                            ReadInclusiveRange(filter, "minAvailable", "maxAvailable")};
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
  if (field["capacity"].present()) action.capacity = ReadNonNegativeInt(field["capacity"]);
  if (!field["action"].present() && !field["amount"].present()) return action;
  const bool down = field.Required("action").Choice<bool>({"Increment", "Decrement"});
  action.change = ReadNonNegativeInt(field.Required("amount")) * (down ? -1 : 1);
  return action;
}

ListAction ReadListAction(const Field& field) {
  ListAction action{.add = field["addValues"].StringList(),
                    .remove = field["deleteValues"].StringList()};
  if (field["capacity"].present()) action.capacity = ReadNonNegativeInt(field["capacity"]);
  return action;
}

}  // namespace

bool ServerSelector::Matches(const model::GameServer& server) const {
  const model::GameServerStatus& status = server.status;
  const auto counter_fits = [&status](const auto& entry) {
    const auto found = status.counters.find(entry.first);
    return found != status.counters.end() && entry.second.count.Contains(found->second.count) &&
           entry.second.available.Contains(found->second.capacity - found->second.count);
  };
  const auto list_fits = [&status](const auto& entry) {
    const auto found = status.lists.find(entry.first);
    if (found == status.lists.end()) return false;
    const auto& [capacity, values] = found->second;
    return entry.second.available.Contains(capacity - std::ssize(values)) &&
           (entry.second.contains_value.empty() ||
            std::ranges::count(values, entry.second.contains_value) > 0);
  };
  return status.state == state && !server.meta.deleting && labels.Matches(server.labels) &&
         std::ranges::all_of(counters, counter_fits) && std::ranges::all_of(lists, list_fits);
}

bool AllocationRequest::Matches(const model::GameServer& server) const {
  return server.meta.key.ns == ns && !rejected_uids.contains(server.meta.uid) &&
         std::ranges::any_of(selectors,
                             [&](const ServerSelector& one) { return one.Matches(server); });
}

bool AllocationRequest::SelectsAllocated() const {
  return std::ranges::count(selectors, GameServerState::kAllocated, &ServerSelector::state) > 0;
}

bool AllocationRequest::UsesCountersOrLists() const {
  return !priorities.empty() || !counters.empty() || !lists.empty() ||
         std::ranges::any_of(selectors, [](const ServerSelector& one) {
           return !one.counters.empty() || !one.lists.empty();
         });
}

Duration ReadWait(const Field& field) {
  const Duration wait = field.AsDuration();
  if (wait > kMaxWait) field.Invalid("must be at most " + FormatDuration(kMaxWait));
  return wait;
}

AllocationRequest ReadAllocationRequest(const Field& object) {
  const Field spec = object["spec"];
  if (const Field enabled = spec["multiClusterSetting"]["enabled"]; enabled.Bool())
    enabled.Invalid("Scrim allocates only in its own cluster; ask each cluster in turn");
  // A client of the allocator service may be unable to set headers, and has only the spec.
  const auto annotation = [&](const char* key) {
    const Field own = object["metadata"]["annotations"][key];
    return own.present() ? own : spec["metadata"]["annotations"][key];
  };
  AllocationRequest request{.idempotency_key = annotation(kIdempotencyKeyAnnotation).String(),
                            .wait = ReadWait(annotation(kWaitAnnotation)),
                            .selectors = ReadServerSelectors(spec),
                            .scheduling = model::ChoiceOrFirst<model::Scheduling>(
                                spec["scheduling"], model::kSchedulingNames),
                            .priorities = model::ReadPriorities(spec["priorities"]),
                            .patch = model::ReadMetadataPatch(spec["metadata"])};
  for (const std::string& name : spec["counters"].Keys())
    request.counters[name] = ReadCounterAction(spec["counters"][name]);
  for (const std::string& name : spec["lists"].Keys())
    request.lists[name] = ReadListAction(spec["lists"][name]);
  return request;
}

}  // namespace scrim::allocation
