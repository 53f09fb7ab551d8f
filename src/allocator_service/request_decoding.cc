#include <google/protobuf/util/json_util.h>

#include "allocation/allocation.pb.h"
#include "allocator_service/messages.h"

namespace scrim::allocator_service {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using WireRequest = ::allocation::AllocationRequest;

constexpr auto kInvalid = rpc::Code::kInvalidArgument;

/// The names in a GameServerAllocation's spec, and the service's where they differ.
const StringMap kServiceNames{{"selectors", "gameServerSelectors"},
                              {"required", "requiredGameServerSelector"},
                              {"preferred", "preferredGameServerSelectors"}};

/// Writes a message as the spec of a GameServerAllocation has it, and collects its unknown fields.
class SpecWriter {
 public:
  Json Write(const Message& message, const std::string& path) {
    const auto& reflection = *message.GetReflection();
    const auto& type = *message.GetDescriptor();
    if (type.well_known_type() != 0) return WriteValue(message, *type.field(0), -1, path);
    const auto& unknown = reflection.GetUnknownFields(message);
    for (int i = 0; i < unknown.field_count(); ++i) {
      const int number = unknown.field(i).number();
      const bool players = type.IsReservedNumber(number);
      unknown_fields.push_back(path + (players ? "players" : std::to_string(number)));
    }
    Json object = Json::object();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      if (!field.has_presence() || reflection.HasField(message, &field))
        object[field.name()] = WriteField(message, field, path + field.name());
    }
    return object;
  }

  Strings unknown_fields;

 private:
  Json WriteField(const Message& message, const FieldDescriptor& field, const std::string& path) {
    if (!field.is_repeated()) return WriteValue(message, field, -1, path);
    Json values = field.is_map() ? Json::object() : Json::array();
    for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
      Json value = WriteValue(message, field, i, fmt::format("{}[{}]", path, i));
      if (field.is_map()) {
        values[StringAt(value, {"key"})] = At(value, {"value"});
      } else {
        values.push_back(std::move(value));
      }
    }
    return values;
  }

  /// `index` selects an element of a repeated field.
  Json WriteValue(const Message& message, const FieldDescriptor& field, int index,
                  const std::string& path) {
    const auto& reflection = *message.GetReflection();
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_BOOL:
        return reflection.GetBool(message, &field);
      case FieldDescriptor::CPPTYPE_INT64:
        return reflection.GetInt64(message, &field);
      case FieldDescriptor::CPPTYPE_STRING:
        return field.is_repeated() ? reflection.GetRepeatedString(message, &field, index)
                                   : reflection.GetString(message, &field);
      case FieldDescriptor::CPPTYPE_ENUM:
        return EnumName(field, reflection.GetEnumValue(message, &field));
      default:
        return Write(field.is_repeated() ? reflection.GetRepeatedMessage(message, &field, index)
                                         : reflection.GetMessage(message, &field),
                     path + ".");
    }
  }

  /// An unknown value stays a number, which the reader of the spec refuses.
  static std::string EnumName(const FieldDescriptor& field, int number) {
    const auto* value = field.enum_type()->FindValueByNumber(number);
    if (value == nullptr) return std::to_string(number);
    if (field.name() == "gameServerState") return number == 0 ? "Ready" : "Allocated";
    return value->name();
  }
};

/// Whether a key that the request does not have was probably meant to choose or change a server.
bool LooksLikeMistake(const std::string& key, const Strings& known) {
  const std::string word = Lowercase(key);
  const auto has = [&word](const char* part) { return word.find(part) != std::string::npos; };
  const auto is_near = [&word](const std::string& name) {
    return EditDistance(word, Lowercase(name)) <= 2;
  };
  return std::ranges::any_of(std::array{"select", "required", "preferred", "spec", "match", "label",
                                        "state", "player", "fleet", "filter"},
                             has) ||
         std::ranges::any_of(known, is_near);
}

/// Returns the unknown keys at the top that it has dropped.
rpc::StatusOr<Strings> ParseJsonRequest(std::string_view text, WireRequest& wire) {
  const Result<Json> body = Trim(text).empty() ? Json::object() : ParseJson(text);
  if (!body) return rpc::Refuse(kInvalid, "the body is {}", body.error().message);
  if (!body->is_object()) return rpc::Refuse(kInvalid, "the body must be a JSON object");
  Strings known;
  for (int i = 0; i < WireRequest::descriptor()->field_count(); ++i)
    known.push_back(WireRequest::descriptor()->field(i)->name());
  Json kept = *body;
  Strings dropped;
  for (const auto& [key, value] : body->members()) {
    const std::string name(key);
    if (std::ranges::count(known, name) > 0) continue;
    if (LooksLikeMistake(name, known)) {
      const std::string meant = kServiceNames.contains(name) ? kServiceNames.at(name) : name;
      return rpc::Refuse(kInvalid, "unknown field {}{}", Quote(name), Suggest(meant, known));
    }
    kept.erase(name);
    dropped.push_back(name);
  }
  const auto status = google::protobuf::util::JsonStringToMessage(Dump(kept), &wire);
  if (!status.ok()) return rpc::Refuse(kInvalid, "{}", status.message().ToString());
  return dropped;
}

/// Moves the fields to their names in a GameServerAllocation's spec.
Json SpecOf(Json fields) {
  for (const auto& [spec_name, service_name] : kServiceNames) {
    const Json value = At(fields, {service_name});
    fields[spec_name] = value;
  }
  if (const Json older = At(fields, {"metaPatch"}); !fields.contains("metadata"))
    fields["metadata"] = older;
  return fields;
}

std::string ServicePathOf(std::string place) {
  place.erase(0, std::string_view("spec.").size());
  for (const auto& [spec_name, service_name] : kServiceNames) {
    if (place.starts_with(spec_name)) return service_name + place.substr(spec_name.size());
  }
  return place;
}

}  // namespace

rpc::StatusOr<DecodedRequest> DecodeRequest(std::string_view bytes, Encoding encoding) {
  WireRequest wire;
  Strings unknown;
  if (encoding == Encoding::kJson) {
    ASSIGN_OR_RETURN(unknown, ParseJsonRequest(bytes, wire));
  } else if (!wire.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return rpc::Refuse(kInvalid, "the request is not an {}", wire.GetTypeName());
  }
  SpecWriter writer;
  const Json object = {{"spec", SpecOf(writer.Write(wire, ""))}};
  for (const std::string& path : writer.unknown_fields) {
    if (path.find('.') != std::string::npos)
      return rpc::Refuse(kInvalid, "{}: Scrim does not support this field", path);
    unknown.push_back(path);
  }
  if (!unknown.empty() && wire.gameserverselectors().empty() &&
      !wire.has_requiredgameserverselector()) {
    return rpc::Refuse(kInvalid,
                       "unknown field {}; without gameServerSelectors, any server would match",
                       Quote(unknown[0]));
  }
  auto request = Decode(object, allocation::ReadAllocationRequest);
  if (!request) {
    return rpc::Refuse(kInvalid, "{}: {}", ServicePathOf(request.error().place),
                       request.error().problem);
  }
  request->ns = wire.namespace_();
  return DecodedRequest{std::move(*request), std::move(unknown)};
}

}  // namespace scrim::allocator_service
