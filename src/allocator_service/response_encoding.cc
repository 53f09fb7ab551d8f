#include <google/protobuf/util/json_util.h>

#include "allocation/allocation.pb.h"
#include "allocator_service/messages.h"

namespace scrim::allocator_service {
namespace {

::allocation::AllocationResponse ResponseOf(const model::GameServer& server) {
  const model::GameServerStatus& status = server.status;
  ::allocation::AllocationResponse response;
  response.set_gameservername(server.meta.key.name);
  response.set_nodename(status.node);
  response.set_address(status.address);
  response.set_source("local");
  for (const auto& [type, address] : status.addresses) {
    auto& added = *response.add_addresses();
    added.set_type(type);
    added.set_address(address);
  }
  for (const auto& [name, number] : status.ports) {
    auto& added = *response.add_ports();
    added.set_name(name);
    added.set_port(number);
  }
  auto& metadata = *response.mutable_metadata();
  metadata.mutable_labels()->insert(server.labels.begin(), server.labels.end());
  metadata.mutable_annotations()->insert(server.annotations.begin(), server.annotations.end());
  for (const auto& [name, counter] : status.counters) {
    auto& added = (*response.mutable_counters())[name];
    added.mutable_count()->set_value(counter.count);
    added.mutable_capacity()->set_value(counter.capacity);
  }
  for (const auto& [name, list] : status.lists) {
    auto& added = (*response.mutable_lists())[name];
    added.mutable_values()->Assign(list.values.begin(), list.values.end());
    added.mutable_capacity()->set_value(list.capacity);
  }
  return response;
}

}  // namespace

std::string EncodeResponse(const std::optional<model::GameServer>& server, Encoding encoding) {
  const auto response = server ? ResponseOf(*server) : ::allocation::AllocationResponse();
  if (encoding == Encoding::kProtobuf) return response.SerializeAsString();
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string text;
  // It fails only for a type that it cannot find.
  google::protobuf::util::MessageToJsonString(response, &text, options);
  return text;
}

}  // namespace scrim::allocator_service
