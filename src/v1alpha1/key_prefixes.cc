#include "v1alpha1/key_prefixes.h"

#include "model/agones_keys.h"

namespace scrim::v1alpha1 {
namespace {

constexpr std::string_view kStable = "stable.";
constexpr const char* kStableFinalizer = "stable.agones.dev";

void SwapMapKeys(Json& owner, const char* field) {
  if (!At(owner, {field}).is_object()) return;
  Json::Members swapped;
  for (const auto& [key, value] : At(owner, {field}).members())
    swapped.emplace_back(SwapKeyPrefix(key), value);
  owner[field] = std::move(swapped);
}

void SwapInMetadata(Json& metadata) {
  SwapMapKeys(metadata, "labels");
  SwapMapKeys(metadata, "annotations");
  if (!At(metadata, {"finalizers"}).is_array()) return;
  for (Json& name : metadata["finalizers"].mutable_elements()) {
    if (name == model::kFinalizer) {
      name = kStableFinalizer;
    } else if (name == kStableFinalizer) {
      name = model::kFinalizer;
    }
  }
}

void SwapInSelector(Json& selector) {
  SwapMapKeys(selector, "matchLabels");
  if (!At(selector, {"matchExpressions"}).is_array()) return;
  for (Json& expression : selector["matchExpressions"].mutable_elements()) {
    if (At(expression, {"key"}).is_string())
      expression["key"] = SwapKeyPrefix(StringAt(expression, {"key"}));
  }
}

}  // namespace

std::string SwapKeyPrefix(const std::string& key) {
  if (key.starts_with("agones.dev/")) return std::string(kStable) + key;
  return key.starts_with("stable.agones.dev/") ? key.substr(kStable.size()) : key;
}

void SwapKeyPrefixes(Json& object) {
  for (Json& item : object.mutable_elements()) SwapKeyPrefixes(item);
  if (!object.is_object()) return;
  for (auto& [key, value] : object.mutable_map()) {
    if (key == "metadata") {
      SwapInMetadata(value);
    } else if (key == "labelSelector") {
      SwapInSelector(value);
    } else {
      SwapKeyPrefixes(value);
    }
  }
}

}  // namespace scrim::v1alpha1
