#include "xds/resource.h"

#include <google/protobuf/any.pb.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>

#include "base/hash.h"

namespace scrim::xds {
namespace {

const std::string kUrlPrefix = "type.googleapis.com/";

}  // namespace

const std::string& NameOf(ResourceType type) {
  static const Strings kNames{"clusters", "endpoints", "listeners", "routes"};
  return kNames[static_cast<std::size_t>(type)];
}

const std::string& UrlOf(ResourceType type) {
  static const Strings kUrls{kUrlPrefix + "envoy.config.cluster.v3.Cluster",
                             kUrlPrefix + "envoy.config.endpoint.v3.ClusterLoadAssignment",
                             kUrlPrefix + "envoy.config.listener.v3.Listener",
                             kUrlPrefix + "envoy.config.route.v3.RouteConfiguration"};
  return kUrls[static_cast<std::size_t>(type)];
}

std::optional<ResourceType> TypeWithUrl(std::string_view url) {
  for (const ResourceType type : kResourceTypes) {
    if (UrlOf(type) == url) return type;
  }
  return std::nullopt;
}

ResourcePtr MakeVersioned(EncodedResource resource, std::uint64_t salt) {
  resource.hash = Hash(resource.bytes, salt);
  std::ranges::sort(resource.dependencies);
  return std::make_shared<const EncodedResource>(std::move(resource));
}

std::string Encode(const google::protobuf::MessageLite& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  google::protobuf::io::CodedOutputStream output(&array);
  output.SetSerializationDeterministic(true);
  message.SerializeWithCachedSizes(&output);
  output.Trim();
  return bytes;
}

void Pack(const google::protobuf::MessageLite& message, google::protobuf::Any& any) {
  any.set_type_url(kUrlPrefix + message.GetTypeName());
  any.set_value(Encode(message));
}

}  // namespace scrim::xds
