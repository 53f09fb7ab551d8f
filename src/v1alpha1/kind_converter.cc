#include "v1alpha1/kind_converter.h"

#include <span>

#include "model/crds.h"
#include "v1alpha1/key_prefixes.h"

namespace scrim::v1alpha1 {
namespace {

using FieldPath = std::span<const std::string>;

/// The item of `old` that corresponds to `list[index]`: the one with the same name, or, if it has
/// been renamed, the one at the same index.
const Json& MatchingOldItem(const Json& list, std::size_t index, const Json& old) {
  if (!old.is_array()) return kNullJson;
  const Json& name = At(list[index], {"name"});
  if (index < old.size() && At(old[index], {"name"}) == name) return old[index];
  for (const Json& item : old.elements()) {
    if (At(item, {"name"}) == name) return item;
  }
  const bool renamed =
      list.size() == old.size() && std::ranges::none_of(list.elements(), [&](const Json& item) {
        return At(item, {"name"}) == At(old[index], {"name"});
      });
  return renamed ? old[index] : kNullJson;
}

/// Copies the field at `path` from `old`, or removes it if `old` lacks it.
void CopyOldField(const Json& old, FieldPath path, Json& value) {
  const std::string& key = path.front();
  if (key == "*") {
    for (std::size_t i = 0; value.is_array() && i < value.size(); ++i)
      CopyOldField(MatchingOldItem(value, i, old), path.subspan(1), value[i]);
    return;
  }
  if (!value.is_object() && !value.is_null()) return;
  if (path.size() == 1) {
    if (value.is_object()) value.erase(key);
    if (old.contains(key)) value[key] = old[key];
  } else if (value.contains(key)) {
    CopyOldField(At(old, {key}), path.subspan(1), value[key]);
  } else {
    Json inner;
    CopyOldField(At(old, {key}), path.subspan(1), inner);
    if (!inner.is_null()) value[key] = std::move(inner);
  }
}

void EraseFromSchema(FieldPath path, Json& schema) {
  if (path.front() == "*") return EraseFromSchema(path.subspan(1), schema["items"]);
  if (!At(schema, {"properties"}).contains(path.front())) return;
  if (path.size() > 1) return EraseFromSchema(path.subspan(1), schema["properties"][path.front()]);
  schema["properties"].erase(path.front());
}

}  // namespace

KindConverter::KindConverter(kube::Resource stored, const Strings& newer_fields)
    : stored_(std::move(stored)),
      served_{"stable.agones.dev", "v1alpha1", stored_.plural, stored_.kind},
      hidden_fields_{{"metadata", "managedFields"}} {
  for (const std::string& path : newer_fields) hidden_fields_.push_back(Split(path, '.'));
}

Json KindConverter::Schema() const {
  Json schema = At(model::CrdVersionOf(stored_), {"schema", "openAPIV3Schema"});
  for (const Strings& path : hidden_fields_) EraseFromSchema(path, schema);
  return schema;
}

Json KindConverter::Columns() const {
  return At(model::CrdVersionOf(stored_), {"additionalPrinterColumns"});
}

Json KindConverter::ToServed(Json stored) const {
  for (const Strings& path : hidden_fields_) CopyOldField(Json(), path, stored);
  SwapKeyPrefixes(stored);
  return stored;
}

Json KindConverter::ToStored(Json served, const Json& old) const {
  SwapKeyPrefixes(served);
  for (const Strings& path : hidden_fields_) CopyOldField(old, path, served);
  return served;
}

std::string KindConverter::StoredLabelKey(const std::string& served) const {
  return SwapKeyPrefix(served);
}

}  // namespace scrim::v1alpha1
