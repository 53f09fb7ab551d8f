#include "kube/unknown_fields.h"

namespace scrim::kube {
namespace {

void DropBelow(const Json& schema, Json& value, const std::string& path, Strings& dropped) {
  for (std::size_t i = 0; i < value.elements().size(); ++i)
    DropBelow(At(schema, {"items"}), value[i], fmt::format("{}[{}]", path, i), dropped);
  // A map in the place of something else is left for the storage to refuse.
  if (!value.is_object() || StringAt(schema, {"type"}) != "object" ||
      At(schema, {"x-kubernetes-preserve-unknown-fields"}) == true)
    return;
  Json::Members kept;
  for (auto& [key, field] : value.mutable_map()) {
    const std::string place = path.empty() ? key : fmt::format("{}.{}", path, key);
    const Json& declared = At(schema, {"properties", key});
    const Json& inner = declared.is_null() ? At(schema, {"additionalProperties"}) : declared;
    if (inner.is_null()) {
      dropped.push_back(place);
    } else {
      DropBelow(inner, field, place, dropped);
      kept.emplace_back(std::move(key), std::move(field));
    }
  }
  value = std::move(kept);
}

}  // namespace

Strings DropUnknownFields(const Json& schema, Json& object) {
  Strings dropped;
  DropBelow(schema, object, "", dropped);
  return dropped;
}

}  // namespace scrim::kube
