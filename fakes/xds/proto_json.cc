#include "fakes/xds/proto_json.h"

#include <google/protobuf/util/json_util.h>

#include "envoy/cluster.pb.h"
#include "envoy/listener.pb.h"
#include "envoy/route.pb.h"

namespace scrim::fakes {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const google::protobuf::Message& PrototypeOf(xds::ResourceType type) {
  namespace config = envoy::config;
  switch (type) {
    case xds::ResourceType::kClusters:
      return config::cluster::v3::Cluster::default_instance();
    case xds::ResourceType::kListeners:
      return config::listener::v3::Listener::default_instance();
    case xds::ResourceType::kRoutes:
      return config::route::v3::RouteConfiguration::default_instance();
    default:
      return config::endpoint::v3::ClusterLoadAssignment::default_instance();
  }
}

void HidePrivateKeys(Json& value) {
  for (Json& item : value.mutable_elements()) HidePrivateKeys(item);
  if (!value.is_object()) return;
  for (auto& [key, inner] : value.mutable_map()) {
    if (key == "private_key" && !inner.contains("filename"))
      inner = {{"inline_string", "redacted"}};
    HidePrivateKeys(inner);
  }
}

Json SchemaOfMessage(const Descriptor& message, int depth);

/// A well-known type, such as Any or Duration, gets a schema that says nothing.
Json SchemaOfValue(const FieldDescriptor& field, int depth) {
  constexpr int kMaxDepth = 10;  // Matchers contain themselves.
  if (const auto* choices = field.enum_type()) {
    Json schema = {{"type", "string"}};
    for (int i = 0; i < choices->value_count(); ++i)
      schema["enum"].push_back(choices->value(i)->name());
    return schema;
  }
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) return {{"type", "string"}};
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32) return {{"type", "integer"}};
  const Descriptor* message = field.message_type();
  if (message == nullptr || message->file()->package() == "google.protobuf" || depth == kMaxDepth)
    return Json::object();
  return SchemaOfMessage(*message, depth + 1);
}

Json SchemaOfMessage(const Descriptor& message, int depth) {
  Json schema = {{"type", "object"}};
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& field = *message.field(i);
    Json value = SchemaOfValue(field.is_map() ? *field.message_type()->map_value() : field, depth);
    if (field.is_map()) {
      value = {{"type", "object"}, {"additionalProperties", value}};
    } else if (field.is_repeated()) {
      value = {{"type", "array"}, {"items", value}};
    }
    schema["properties"][field.name()] = std::move(value);
  }
  return schema;
}

}  // namespace

Json ResourceToJsonWithKeys(xds::ResourceType type, const std::string& bytes) {
  const std::unique_ptr<google::protobuf::Message> message(PrototypeOf(type).New());
  message->ParseFromString(bytes);
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string text;
  (void)google::protobuf::util::MessageToJsonString(*message, &text, options);
  Json resource = ParseJson(text).value();
  if (type == xds::ResourceType::kEndpoints) resource.SetIfMissing("endpoints", Json::array());
  return resource;
}

Json ResourceToJson(xds::ResourceType type, const std::string& bytes) {
  Json resource = ResourceToJsonWithKeys(type, bytes);
  HidePrivateKeys(resource);
  return resource;
}

Json ResourceSchema(xds::ResourceType type) {
  return SchemaOfMessage(*PrototypeOf(type).GetDescriptor(), 0);
}

}  // namespace scrim::fakes
