#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

StatusOr<beta::Counter> CounterNamed(const GameServerStore& store, const std::string& name) {
  const model::Counters& counters = store.with_pending_edits().status.counters;
  const auto found = counters.find(name);
  if (found == counters.end())
    return rpc::Refuse(rpc::Code::kUnknown, "not found. The GameServer has no counter {}",
                       Quote(name));
  beta::Counter counter;
  counter.set_name(name);
  counter.set_count(found->second.count);
  counter.set_capacity(found->second.capacity);
  return counter;
}

}  // namespace

StatusOr<beta::Counter> GetCounter(GameServerStore& store, const beta::GetCounterRequest& request) {
  return CounterNamed(store, request.name());
}

StatusOr<beta::Counter> UpdateCounter(GameServerStore& store,
                                      const beta::UpdateCounterRequest& request) {
  const beta::CounterUpdateRequest& update = request.counterupdaterequest();
  ASSIGN_OR_RETURN(const beta::Counter counter, CounterNamed(store, update.name()));
  CounterEdit edit{.difference = update.countdiff()};
  if (update.has_capacity()) edit.capacity = update.capacity().value();
  if (update.has_count()) edit.count = update.count().value();

  const std::int64_t capacity = edit.capacity.value_or(counter.capacity());
  if (capacity < 0)
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The capacity {} is below 0", capacity);
  // Record the lowered count, so that it stays if the same batch raises the capacity again.
  if (!edit.count && counter.count() > capacity) edit.count = capacity;
  const std::int64_t count = edit.count.value_or(counter.count());
  if (count < 0 || count > capacity || edit.difference < -count ||
      edit.difference > capacity - count) {
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The count {}{} is not from 0 to {}",
                       count, edit.difference == 0 ? "" : fmt::format("{:+}", edit.difference),
                       capacity);
  }
  RETURN_IF_ERROR(store.Edit({.counters = {{update.name(), edit}}}));
  return CounterNamed(store, update.name());
}

}  // namespace scrim::sdk
