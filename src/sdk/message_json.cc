#include "sdk/message_json.h"

#include <cmath>
#include <limits>

namespace scrim::sdk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// Of a repeated field, `index` picks the value.
Json ValueToJson(const Message& message, const FieldDescriptor& field, int index = 0) {
  const auto& access = *message.GetReflection();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return access.GetBool(message, &field);
    case FieldDescriptor::CPPTYPE_INT32:
      return access.GetInt32(message, &field);
    case FieldDescriptor::CPPTYPE_INT64:
      return std::to_string(access.GetInt64(message, &field));
    case FieldDescriptor::CPPTYPE_STRING:
      return field.is_repeated() ? access.GetRepeatedString(message, &field, index)
                                 : access.GetString(message, &field);
    default:
      if (field.is_repeated())
        return MessageToJson(access.GetRepeatedMessage(message, &field, index));
      return access.HasField(message, &field) ? MessageToJson(access.GetMessage(message, &field))
                                              : Json();
  }
}

Json FieldToJson(const Message& message, const FieldDescriptor& field) {
  if (!field.is_repeated()) return ValueToJson(message, field);
  Json values = field.is_map() ? Json::object() : Json::array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
    Json value = ValueToJson(message, field, i);
    field.is_map() ? void(values[StringAt(value, {"key"})] = std::move(value["value"]))
                   : values.push_back(std::move(value));
  }
  return values;
}

// Engines whose only number is a float write 10.0 and 1e3.
std::int64_t ReadWholeNumber(const Field& field) {
  using Limits = std::numeric_limits<std::int64_t>;
  const Json number =
      field.json().is_string() ? ParseJson(field.String()).value_or(Json()) : field.json();
  if (number.is_number_float()) {
    const auto value = number.get<double>();
    if (value == std::trunc(value) && std::abs(value) < 0x1p63)
      return static_cast<std::int64_t>(value);
  }
  const auto whole = Decode(
      number, [](const Field& value) { return value.Int64(0, Limits::min(), Limits::max()); });
  if (!whole || number.is_null()) field.Invalid("must be a whole number of 64 bits");
  return whole.value_or(0);
}

}  // namespace

Json MessageToJson(const Message& message) {
  Json object = Json::object();
  const auto& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i)
    object[type.field(i)->name()] = FieldToJson(message, *type.field(i));
  return object;
}

void ReadMessage(const Field& object, Message& message) {
  if (!object.json().is_object()) return object.Invalid("the request must be a JSON object");
  const auto& type = *message.GetDescriptor();
  const auto& access = *message.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const Field value = object[field->name()];
    if (!value.present()) continue;
    if (field->is_repeated()) {
      for (std::string& item : value.StringList())
        access.AddString(&message, field, std::move(item));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      access.SetString(&message, field, value.String());
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
      access.SetInt64(&message, field, ReadWholeNumber(value));
    } else {  // An Int64Value, which tells 0 from absent.
      Message& wrapper = *access.MutableMessage(&message, field);
      wrapper.GetReflection()->SetInt64(&wrapper, wrapper.GetDescriptor()->field(0),
                                        ReadWholeNumber(value));
    }
  }
}

}  // namespace scrim::sdk
