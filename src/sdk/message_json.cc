#include "sdk/message_json.h"

#include <cmath>
#include <limits>

namespace scrim::sdk {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// For a repeated field, `index` selects the element.
Json ValueToJson(const Message& message, const FieldDescriptor& field, int index = 0) {
  const auto& reflection = *message.GetReflection();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return reflection.GetBool(message, &field);
    case FieldDescriptor::CPPTYPE_INT32:
      return reflection.GetInt32(message, &field);
    case FieldDescriptor::CPPTYPE_INT64:
      return std::to_string(reflection.GetInt64(message, &field));
    case FieldDescriptor::CPPTYPE_STRING:
      return field.is_repeated() ? reflection.GetRepeatedString(message, &field, index)
                                 : reflection.GetString(message, &field);
    default:
      if (field.is_repeated())
        return MessageToJson(reflection.GetRepeatedMessage(message, &field, index));
      return reflection.HasField(message, &field)
                 ? MessageToJson(reflection.GetMessage(message, &field))
                 : Json();
  }
}

Json FieldToJson(const Message& message, const FieldDescriptor& field) {
  if (!field.is_repeated()) return ValueToJson(message, field);
  Json values = field.is_map() ? Json::object() : Json::array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
    Json value = ValueToJson(message, field, i);
    if (field.is_map()) {
      values[StringAt(value, {"key"})] = std::move(value["value"]);
    } else {
      values.push_back(std::move(value));
    }
  }
  return values;
}

// Game engines that have only floating-point numbers write integers as 10.0 or 1e3.
std::int64_t ReadWholeNumber(const Field& field) {
  using Limits = std::numeric_limits<std::int64_t>;
  const Json number =
      field.json().is_string() ? ParseJson(field.String()).value_or(Json()) : field.json();
  if (number.type() == Json::Type::kFloat) {
    const auto value = number.number<double>();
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
  const auto& reflection = *message.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    const Field value = object[field->name()];
    if (!value.present()) continue;
    if (field->is_repeated()) {
      for (std::string& item : value.StringList())
        reflection.AddString(&message, field, std::move(item));
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      reflection.SetString(&message, field, value.String());
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
      reflection.SetInt64(&message, field, ReadWholeNumber(value));
    } else {  // An Int64Value, which distinguishes 0 from absent.
      Message& wrapper = *reflection.MutableMessage(&message, field);
      wrapper.GetReflection()->SetInt64(&wrapper, wrapper.GetDescriptor()->field(0),
                                        ReadWholeNumber(value));
    }
  }
}

}  // namespace scrim::sdk
