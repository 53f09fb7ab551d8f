#include <algorithm>

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

Outcome<beta::List> ListNamed(const Record& record, const std::string& name) {
  const model::Lists& lists = record.expected().status.lists;
  const auto found = lists.find(name);
  if (found == lists.end())
    return rpc::Refuse(rpc::Code::kUnknown, "not found. The GameServer has no list {}",
                       Quote(name));
  beta::List list;
  list.set_name(name);
  list.set_capacity(found->second.capacity);
  list.mutable_values()->Add(found->second.values.begin(), found->second.values.end());
  return list;
}

bool Holds(const beta::List& list, const std::string& value) {
  return std::find(list.values().begin(), list.values().end(), value) != list.values().end();
}

/// What the capacity cuts off is spelt out, so that it stays gone if the capacity goes up again in
/// the same batch.
Outcome<beta::List> Change(Record& record, const std::string& name, ListEdit edit) {
  model::GameServer trial{.status = {.lists = {{name, record.expected().status.lists.at(name)}}}};
  const Strings before = trial.status.lists[name].values;
  Edits{.lists = {{name, edit}}}.ApplyTo(trial);
  const Strings& after = trial.status.lists[name].values;
  const std::set<std::string_view> kept(after.begin(), after.end());
  std::erase_if(edit.added, [&kept](const std::string& value) { return !kept.contains(value); });
  if (edit.values) edit.values = after;
  for (const std::string& value : before) {
    if (!edit.values && !kept.contains(value)) edit.removed.insert(value);
  }
  RETURN_IF_ERROR(Submit(record, {.lists = {{name, std::move(edit)}}}));
  return ListNamed(record, name);
}

Outcome<ListEdit> EditByMask(const beta::List& list, const google::protobuf::FieldMask& mask) {
  const Strings values(list.values().begin(), list.values().end());
  ListEdit edit;
  for (const std::string& path : mask.paths()) {
    if (path == "capacity") {
      edit.capacity = list.capacity();
    } else if (path == "values") {
      edit.values = values;
    } else if (path != "name") {
      return rpc::Refuse(rpc::Code::kUnknown, "invalid argument. A list has no field {}",
                         Quote(path));
    }
  }
  // With no paths, what is set is merged in. Node's SDK sets a capacity in this way, 0 included.
  if (mask.paths().empty()) {
    if (list.capacity() != 0 || values.empty()) edit.capacity = list.capacity();
    edit.added = values;
  }
  return edit;
}

}  // namespace

Outcome<beta::List> GetList(Record& record, const beta::GetListRequest& request) {
  return ListNamed(record, request.name());
}

Outcome<beta::List> UpdateList(Record& record, const beta::UpdateListRequest& request) {
  if (!request.has_list() || !request.has_update_mask())
    return rpc::Refuse(rpc::Code::kUnknown, "invalid argument. A list and a mask are both needed");
  ASSIGN_OR_RETURN(ListEdit edit, EditByMask(request.list(), request.update_mask()));
  if (edit.capacity && (*edit.capacity < 0 || *edit.capacity > model::kMaxListCapacity)) {
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The capacity {} is not from 0 to {}",
                       *edit.capacity, model::kMaxListCapacity);
  }
  RETURN_IF_ERROR(ListNamed(record, request.list().name()));
  return Change(record, request.list().name(), std::move(edit));
}

Outcome<beta::List> AddListValue(Record& record, const beta::AddListValueRequest& request) {
  ASSIGN_OR_RETURN(const beta::List list, ListNamed(record, request.name()));
  if (list.values_size() >= list.capacity()) {
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The list {} is full at {}",
                       Quote(list.name()), list.capacity());
  }
  if (Holds(list, request.value())) {
    return rpc::Refuse(rpc::Code::kUnknown, "already exists. The list {} holds {}",
                       Quote(list.name()), Quote(request.value()));
  }
  return Change(record, list.name(), {.added = {request.value()}});
}

Outcome<beta::List> RemoveListValue(Record& record, const beta::RemoveListValueRequest& request) {
  ASSIGN_OR_RETURN(const beta::List list, ListNamed(record, request.name()));
  if (!Holds(list, request.value())) {
    return rpc::Refuse(rpc::Code::kUnknown, "not found. The list {} does not hold {}",
                       Quote(list.name()), Quote(request.value()));
  }
  return Change(record, list.name(), {.removed = {request.value()}});
}

}  // namespace scrim::sdk
