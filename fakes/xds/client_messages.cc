#include "fakes/xds/client_messages.h"

#include "envoy/discovery.pb.h"

namespace scrim::fakes {
namespace {

namespace wire = envoy::service::discovery::v3;

template <typename Message>
Message NewRequestMessage(const xds::DiscoveryRequest& request) {
  Message message;
  if (!request.node.empty()) message.mutable_node()->set_id(request.node);
  message.set_type_url(request.type_url);
  message.set_response_nonce(request.nonce);
  if (request.rejection) message.mutable_error_detail()->set_message(*request.rejection);
  return message;
}

template <typename Message>
Result<ReceivedResponse> Parse(std::string_view bytes, Message& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return Fail("the bytes are not a {}", message.GetTypeName());
  const std::optional<xds::ResourceType> type = xds::TypeWithUrl(message.type_url());
  if (!type) return Fail("unknown type {}", Quote(message.type_url()));
  return ReceivedResponse{.type = *type, .nonce = message.nonce()};
}

Result<std::string> UnpackResource(const google::protobuf::Any& any, xds::ResourceType type) {
  if (any.type_url() != xds::UrlOf(type))
    return Fail("a {} is among the {}", Quote(any.type_url()), xds::NameOf(type));
  return any.value();
}

}  // namespace

std::string EncodeRequest(xds::Variant variant, const xds::DiscoveryRequest& request) {
  if (variant == xds::Variant::kStateOfTheWorld) {
    auto message = NewRequestMessage<wire::DiscoveryRequest>(request);
    message.set_version_info(request.version);
    message.mutable_resource_names()->Add(request.names.begin(), request.names.end());
    return xds::Encode(message);
  }
  auto message = NewRequestMessage<wire::DeltaDiscoveryRequest>(request);
  message.mutable_resource_names_subscribe()->Add(request.names.begin(), request.names.end());
  message.mutable_resource_names_unsubscribe()->Add(request.unsubscribe.begin(),
                                                    request.unsubscribe.end());
  for (const auto& [name, version] : request.initial_versions)
    (*message.mutable_initial_resource_versions())[name] = version;
  return xds::Encode(message);
}

Result<ReceivedResponse> DecodeResponse(xds::Variant variant, std::string_view bytes) {
  if (variant == xds::Variant::kStateOfTheWorld) {
    wire::DiscoveryResponse message;
    ASSIGN_OR_RETURN(ReceivedResponse response, Parse(bytes, message));
    response.version = message.version_info();
    for (const auto& any : message.resources()) {
      ASSIGN_OR_RETURN(response.resources.emplace_back().bytes, UnpackResource(any, response.type));
    }
    return response;
  }
  wire::DeltaDiscoveryResponse message;
  ASSIGN_OR_RETURN(ReceivedResponse response, Parse(bytes, message));
  response.version = message.system_version_info();
  response.removed.assign(message.removed_resources().begin(), message.removed_resources().end());
  for (const auto& resource : message.resources()) {
    ASSIGN_OR_RETURN(std::string value, UnpackResource(resource.resource(), response.type));
    response.resources.push_back({std::move(value), resource.name(), resource.version()});
  }
  return response;
}

}  // namespace scrim::fakes
