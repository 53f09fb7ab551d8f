#include "v1alpha1/older_version.h"

#include <span>

#include "model/definitions.h"
#include "v1alpha1/keys.h"

namespace scrim::v1alpha1 {
namespace {

using Path = std::span<const std::string>;

/// The item of `old` that `list[index]` stands for: one of its name, or, if it has been renamed,
/// the one in its place.
const Json& Counterpart(const Json& list, std::size_t index, const Json& old) {
  static const Json kNone;
  if (!old.is_array()) return kNone;
  const Json& name = At(list[index], {"name"});
  if (index < old.size() && At(old[index], {"name"}) == name) return old[index];
  for (const Json& item : old) {
    if (At(item, {"name"}) == name) return item;
  }
  const bool renamed =
      list.size() == old.size() && std::none_of(list.begin(), list.end(), [&](const Json& item) {
        return At(item, {"name"}) == At(old[index], {"name"});
      });
  return renamed ? old[index] : kNone;
}

/// Makes the field at `path` what it is in `old`, or removes it if that has none.
void Carry(const Json& old, Path path, Json& value) {
  const std::string& key = path.front();
  if (key == "*") {
    for (std::size_t i = 0; value.is_array() && i < value.size(); ++i)
      Carry(Counterpart(value, i, old), path.subspan(1), value[i]);
    return;
  }
  if (!value.is_object() && !value.is_null()) return;
  if (path.size() == 1) {
    if (value.is_object()) value.erase(key);
    if (old.contains(key)) value[key] = old[key];
  } else if (value.contains(key)) {
    Carry(At(old, {key}), path.subspan(1), value[key]);
  } else {
    Json inner;
    Carry(At(old, {key}), path.subspan(1), inner);
    if (!inner.is_null()) value[key] = std::move(inner);
  }
}

void EraseFromSchema(Path path, Json& schema) {
  if (path.front() == "*") return EraseFromSchema(path.subspan(1), schema["items"]);
  if (!At(schema, {"properties"}).contains(path.front())) return;
  if (path.size() > 1) return EraseFromSchema(path.subspan(1), schema["properties"][path.front()]);
  schema["properties"].erase(path.front());
}

}  // namespace

OlderVersion::OlderVersion(kube::Resource stored, const Strings& newer_fields)
    : stored_(std::move(stored)),
      shown_{"stable.agones.dev", "v1alpha1", stored_.plural, stored_.kind},
      hidden_{{"metadata", "managedFields"}} {
  for (const std::string& path : newer_fields) hidden_.push_back(Split(path, '.'));
}

Json OlderVersion::Schema() const {
  Json schema = At(model::DefinedVersion(stored_), {"schema", "openAPIV3Schema"});
  for (const Strings& path : hidden_) EraseFromSchema(path, schema);
  return schema;
}

Json OlderVersion::Columns() const {
  return At(model::DefinedVersion(stored_), {"additionalPrinterColumns"});
}

Json OlderVersion::Show(Json stored) const {
  for (const Strings& path : hidden_) Carry(Json(), path, stored);
  SwapKeys(stored);
  return stored;
}

Json OlderVersion::Store(Json shown, const Json& old) const {
  SwapKeys(shown);
  for (const Strings& path : hidden_) Carry(old, path, shown);
  return shown;
}

std::string OlderVersion::StoredLabelKey(const std::string& shown) const { return Swapped(shown); }

}  // namespace scrim::v1alpha1
