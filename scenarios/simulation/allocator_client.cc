#include "scenarios/simulation/allocator_client.h"

#include <google/protobuf/util/json_util.h>

#include "allocation/allocation.pb.h"
#include "allocation/apply_allocation.h"
#include "allocator_service/service.h"
#include "base/rpc_errors.h"
#include "fakes/runtime/ordered_channel.h"

namespace scrim::scenarios {
namespace {

namespace protobuf = google::protobuf;
using RpcReply = rpc::StatusOr<rpc::Reply>;

Json ServiceSelectorOf(Json selector) {
  if (const std::string state = StringAt(selector, {"gameServerState"}); !state.empty())
    selector["gameServerState"] = Uppercase(state);
  return selector;
}

Json ServiceRequestOf(const kube::Request& request) {
  const Json& spec = At(request.body, {"spec"});
  Json body = spec;
  for (const char* renamed : {"selectors", "preferred", "required"}) body.erase(renamed);
  body["namespace"] = request.key.ns;
  for (const Json& selector : At(spec, {"selectors"}).elements())
    body["gameServerSelectors"].push_back(ServiceSelectorOf(selector));
  for (const Json& selector : At(spec, {"preferred"}).elements())
    body["preferredGameServerSelectors"].push_back(ServiceSelectorOf(selector));
  if (spec.contains("required"))
    body["requiredGameServerSelector"] = ServiceSelectorOf(spec["required"]);
  return body;
}

StringMap ServiceHeadersOf(const kube::Request& request) {
  StringMap headers;
  for (const auto& [annotation, header] :
       {std::pair(allocation::kIdempotencyKeyAnnotation, allocator_service::kIdempotencyKeyHeader),
        std::pair(allocation::kWaitAnnotation, allocator_service::kWaitHeader)}) {
    const std::string& value = StringAt(request.body, {"metadata", "annotations", annotation});
    if (!value.empty()) headers[header] = value;
  }
  return headers;
}

RpcReply ReadGrpcReply(RpcReply reply) {
  if (!reply) return reply;
  ::allocation::AllocationResponse response;
  response.ParseFromString(std::exchange(reply->message, {}));
  protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  protobuf::util::MessageToJsonString(response, &reply->message, options);
  return reply;
}

RpcReply ReadRestReply(std::optional<http::Response> response) {
  if (!response) return rpc::Refuse(rpc::Code::kUnavailable, "the connection was reset");
  if (response->status != 200) {
    const Json error = ParseJson(response->body).value_or(Json());
    return rpc::Refuse(static_cast<rpc::Code>(error["code"].number_or(2)), "{}",
                       StringAt(error, {"message"}));
  }
  rpc::Reply reply{std::move(response->body)};
  for (const std::string& header : response->headers) {
    const std::size_t colon = header.find(": ");
    reply.metadata[header.substr(0, colon)] = header.substr(colon + 2);
  }
  return reply;
}

/// Protobuf's JSON has 64-bit numbers as strings.
void ParseAmounts(Json& by_name) {
  for (auto& [name, entry] : by_name.mutable_map()) {
    for (auto& [key, value] : entry.mutable_map()) {
      if (value.is_string()) value = ParseInt(value.text()).value_or(0);
    }
  }
}

kube::Reply AsAllocationReply(const kube::Request& request, const RpcReply& reply) {
  Json object = request.body;
  object["metadata"]["namespace"] = request.key.ns;
  if (!reply) {
    const auto& [code, message] = reply.error();
    if (code != rpc::Code::kResourceExhausted && code != rpc::Code::kAborted) {
      const bool invalid = code == rpc::Code::kInvalidArgument;
      return tl::unexpected(kube::Status{
          .code = invalid ? kube::Status::kInvalid : rpc::HttpStatusOf(code), .message = message});
    }
    object["status"] = {{"state", code == rpc::Code::kAborted ? "Contention" : "UnAllocated"},
                        {"gameServerName", ""}};
    return object;
  }
  Json status = ParseJson(reply->message).value_or(Json());
  ParseAmounts(status["counters"]);
  ParseAmounts(status["lists"]);
  status["state"] = "Allocated";
  object["metadata"]["name"] = StringAt(status, {"gameServerName"});
  object["metadata"]["annotations"][allocation::kGrantAnnotation] =
      ValueOf(reply->metadata, allocator_service::kGrantHeader);
  object["status"] = std::move(status);
  return object;
}

}  // namespace

Handle AllocatorClient::Send(kube::Request request, ReplyCallback done) {
  return fakes::AfterNetworkDelay(runtime_, request)
      .Then<RpcReply>([this](const kube::Request& arrived) { return Call(arrived); })
      .Then<kube::Reply>([this, request](const RpcReply& reply) {
        return fakes::AfterNetworkDelay(runtime_, AsAllocationReply(request, reply));
      })
      .Await(runtime_, std::move(done));
}

Handle AllocatorClient::Watch(kube::WatchRequest /*request*/, kube::WatchCallbacks callbacks) {
  return runtime_.After(0s, [end = std::move(callbacks.on_end)] {
    end(kube::Status{405, "MethodNotAllowed", "the allocator service only allocates"});
  });
}

Future<RpcReply> AllocatorClient::Call(const kube::Request& request) {
  Replica* replica = control_plane_.ChooseAllocator();
  if (replica == nullptr)
    return rpc::Refuse(rpc::Code::kUnavailable, "no replica of the allocator service is ready");
  const std::string body = Dump(ServiceRequestOf(request));
  if (encoding_ == allocator_service::Encoding::kJson) {
    const http::Request post{.method = "POST",
                             .path = allocator_service::kAllocatePath,
                             .headers = ServiceHeadersOf(request),
                             .body = body};
    return replica->ports().Send(kAllocatorPort, post).Then<RpcReply>(ReadRestReply);
  }
  ::allocation::AllocationRequest message;
  if (const auto status = protobuf::util::JsonStringToMessage(body, &message); !status.ok())
    return rpc::Refuse(rpc::Code::kInvalidArgument, "{}", status.message().ToString());
  return replica->ports()
      .Call(kAllocatorPort, allocator_service::kAllocateMethod, message.SerializeAsString(),
            ServiceHeadersOf(request))
      .Then<RpcReply>(ReadGrpcReply);
}

}  // namespace scrim::scenarios
