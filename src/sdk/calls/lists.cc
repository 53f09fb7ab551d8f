#include <algorithm>

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

StatusOr<beta::List> ListNamed(const GameServerStore& store, const std::string& name) {
  const model::Lists& lists = store.with_pending_edits().status.lists;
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

bool ContainsValue(const beta::List& list, const std::string& value) {
  return std::find(list.values().begin(), list.values().end(), value) != list.values().end();
}

/// Values beyond the capacity are recorded as removed, so that they do not come back if the same
/// batch raises the capacity again.
StatusOr<beta::List> ApplyListEdit(GameServerStore& store, const std::string& name, ListEdit edit) {
  model::GameServer preview{
      .status = {.lists = {{name, store.with_pending_edits().status.lists.at(name)}}}};
  const Strings before = preview.status.lists[name].values;
  GameServerEdits{.lists = {{name, edit}}}.ApplyTo(preview);
  const Strings& after = preview.status.lists[name].values;
  const std::set<std::string_view> kept(after.begin(), after.end());
  std::erase_if(edit.added, [&kept](const std::string& value) { return !kept.contains(value); });
  if (edit.values) edit.values = after;
  for (const std::string& value : before) {
    if (!edit.values && !kept.contains(value)) edit.removed.insert(value);
  }
  RETURN_IF_ERROR(store.Edit({.lists = {{name, std::move(edit)}}}));
  return ListNamed(store, name);
}

StatusOr<ListEdit> ListEditFromMask(const beta::List& list,
                                    const google::protobuf::FieldMask& mask) {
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
  // An empty mask merges the fields that are set. Node's SDK sets a capacity so, even one of 0.
  if (mask.paths().empty()) {
    if (list.capacity() != 0 || values.empty()) edit.capacity = list.capacity();
    edit.added = values;
  }
  return edit;
}

}  // namespace

StatusOr<beta::List> GetList(GameServerStore& store, const beta::GetListRequest& request) {
  return ListNamed(store, request.name());
}

StatusOr<beta::List> UpdateList(GameServerStore& store, const beta::UpdateListRequest& request) {
  if (!request.has_list() || !request.has_update_mask())
    return rpc::Refuse(rpc::Code::kUnknown, "invalid argument. A list and a mask are both needed");
  ASSIGN_OR_RETURN(ListEdit edit, ListEditFromMask(request.list(), request.update_mask()));
  if (edit.capacity && (*edit.capacity < 0 || *edit.capacity > model::kMaxListCapacity)) {
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The capacity {} is not from 0 to {}",
                       *edit.capacity, model::kMaxListCapacity);
  }
  RETURN_IF_ERROR(ListNamed(store, request.list().name()));
  return ApplyListEdit(store, request.list().name(), std::move(edit));
}

StatusOr<beta::List> AddListValue(GameServerStore& store,
                                  const beta::AddListValueRequest& request) {
  ASSIGN_OR_RETURN(const beta::List list, ListNamed(store, request.name()));
  if (list.values_size() >= list.capacity()) {
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The list {} is full at {}",
                       Quote(list.name()), list.capacity());
  }
  if (ContainsValue(list, request.value())) {
    return rpc::Refuse(rpc::Code::kUnknown, "already exists. The list {} holds {}",
                       Quote(list.name()), Quote(request.value()));
  }
  return ApplyListEdit(store, list.name(), {.added = {request.value()}});
}

StatusOr<beta::List> RemoveListValue(GameServerStore& store,
                                     const beta::RemoveListValueRequest& request) {
  ASSIGN_OR_RETURN(const beta::List list, ListNamed(store, request.name()));
  if (!ContainsValue(list, request.value())) {
    return rpc::Refuse(rpc::Code::kUnknown, "not found. The list {} does not hold {}",
                       Quote(list.name()), Quote(request.value()));
  }
  return ApplyListEdit(store, list.name(), {.removed = {request.value()}});
}

}  // namespace scrim::sdk
