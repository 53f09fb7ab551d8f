#include "sdk/rest_request.h"

#include "base/url.h"
#include "sdk/rpcs.h"

namespace scrim::sdk {
namespace {

std::string KebabCase(std::string_view name) {
  std::string kebab;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && !kebab.empty()) kebab += '-';
    kebab += c;
  }
  return Lowercase(kebab);
}

Json SchemaOfMessage(const google::protobuf::Descriptor& type) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *type.field(i);
    Json value =
        field.message_type() != nullptr ? SchemaOfMessage(*field.message_type()) : Json::object();
    if (field.is_map()) {
      value = {{"type", "object"}, {"additionalProperties", At(value, {"properties", "value"})}};
    } else if (field.is_repeated()) {
      value = {{"type", "array"}, {"items", value}};
    }
    schema["properties"][field.name()] = std::move(value);
  }
  return schema;
}

}  // namespace

http::Request ReadRestRequest(const Field& call, const Field& arguments) {
  Strings names;
  for (const Rpc& rpc : AllRpcs()) names.push_back(KebabCase(rpc.name));
  const auto found = std::ranges::find(names, call.String());
  if (found == names.end()) {
    call.Refuse(
        fmt::format("unknown call {}{}", Quote(call.String()), Suggest(call.String(), names)));
    return {};
  }
  const Rpc& rpc = AllRpcs()[found - names.begin()];
  const std::unique_ptr<Message> message(rpc.request_prototype->New());
  const auto& type = *RestBodyOf(*message).GetDescriptor();
  Strings keys;
  for (int i = 0; i < type.field_count(); ++i) keys.push_back(type.field(i)->name());
  arguments.AllowOnly(keys, "argument");

  http::Request request{std::string(rpc.http_method), std::string(rpc.route)};
  request.body = arguments.present() ? Dump(arguments.json()) : "{}";
  if (const std::size_t placeholder = request.path.find("{}"); placeholder != std::string::npos) {
    if (!arguments[keys[0]].present())
      call.Refuse(fmt::format("{} needs args.{}", *found, keys[0]));
    request.path.replace(placeholder, 2, PercentEncode(arguments[keys[0]].String()));
  }
  return request;
}

Json RestReplySchema(const std::string& call) {
  const Rpc& rpc =
      *std::ranges::find(AllRpcs(), call, [](const Rpc& one) { return KebabCase(one.name); });
  const auto& service = *rpc.request_prototype->GetDescriptor()->file()->service(0);
  Json reply = SchemaOfMessage(*service.FindMethodByName(std::string(rpc.name))->output_type());
  if (rpc.call_type != Rpc::CallType::kWatch) return reply;
  return {{"type", "object"}, {"properties", {{"result", reply}}}};
}

}  // namespace scrim::sdk
