#include "xds/messages.h"

#include "base/hash.h"
#include "envoy/discovery.pb.h"
#include "envoy/endpoint.pb.h"

namespace scrim::xds {
namespace {

namespace wire = envoy::service::discovery::v3;

template <typename Message>
Result<DiscoveryRequest> DecodeCommonFields(std::string_view bytes, Message& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return Fail("its request is not a {}", message.GetTypeName());
  }
  DiscoveryRequest request{message.node().id(), message.type_url(), message.response_nonce()};
  if (message.has_error_detail()) request.rejection = message.error_detail().message();
  return request;
}

void PackResource(const EncodedResource& resource, google::protobuf::Any& any) {
  any.set_type_url(UrlOf(resource.id.type));
  any.set_value(resource.bytes);
}

}  // namespace

Result<DiscoveryRequest> DecodeRequest(Variant variant, std::string_view bytes) {
  if (variant == Variant::kStateOfTheWorld) {
    wire::DiscoveryRequest message;
    ASSIGN_OR_RETURN(DiscoveryRequest request, DecodeCommonFields(bytes, message));
    request.names.assign(message.resource_names().begin(), message.resource_names().end());
    request.version = message.version_info();
    return request;
  }
  wire::DeltaDiscoveryRequest message;
  ASSIGN_OR_RETURN(DiscoveryRequest request, DecodeCommonFields(bytes, message));
  request.names.assign(message.resource_names_subscribe().begin(),
                       message.resource_names_subscribe().end());
  request.unsubscribe.assign(message.resource_names_unsubscribe().begin(),
                             message.resource_names_unsubscribe().end());
  for (const auto& [name, version] : message.initial_resource_versions())
    request.initial_versions[name] = version;
  return request;
}

std::string EncodeResponse(Variant variant, const DiscoveryResponse& response) {
  // The arena avoids allocating and freeing each of a first response's thousands of messages.
  google::protobuf::Arena arena;
  if (variant == Variant::kStateOfTheWorld) {
    auto& message = *google::protobuf::Arena::CreateMessage<wire::DiscoveryResponse>(&arena);
    message.set_type_url(UrlOf(response.type));
    message.set_version_info(response.version);
    message.set_nonce(response.nonce);
    for (const ResourcePtr& resource : response.resources)
      PackResource(*resource, *message.add_resources());
    return message.SerializeAsString();
  }
  auto& message = *google::protobuf::Arena::CreateMessage<wire::DeltaDiscoveryResponse>(&arena);
  message.set_type_url(UrlOf(response.type));
  message.set_system_version_info(response.version);
  message.set_nonce(response.nonce);
  for (const ResourcePtr& resource : response.resources) {
    wire::Resource& entry = *message.add_resources();
    entry.set_name(resource->id.name);
    entry.set_version(Hex(resource->hash));
    PackResource(*resource, *entry.mutable_resource());
  }
  for (const std::string& name : response.removed) message.add_removed_resources(name);
  return message.SerializeAsString();
}

ResourcePtr EmptyAssignment(const std::string& name) {
  envoy::config::endpoint::v3::ClusterLoadAssignment assignment;
  assignment.set_cluster_name(name);
  return MakeVersioned({{ResourceType::kEndpoints, name}, Encode(assignment)});
}

}  // namespace scrim::xds
