#include "v1alpha1/keys.h"

#include "model/agones_keys.h"

namespace scrim::v1alpha1 {
namespace {

constexpr std::string_view kStable = "stable.";
constexpr const char* kStableFinalizer = "stable.agones.dev";

void SwapMapKeys(Json& owner, const char* field) {
  if (!At(owner, {field}).is_object()) return;
  Json swapped = Json::object();
  for (const auto& [key, value] : owner[field].items()) swapped[Swapped(key)] = std::move(value);
  owner[field] = std::move(swapped);
}

void SwapInMetadata(Json& metadata) {
  SwapMapKeys(metadata, "labels");
  SwapMapKeys(metadata, "annotations");
  if (!At(metadata, {"finalizers"}).is_array()) return;
  for (Json& name : metadata["finalizers"]) {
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
  for (Json& expression : selector["matchExpressions"]) {
    if (At(expression, {"key"}).is_string())
      expression["key"] = Swapped(StringAt(expression, {"key"}));
  }
}

}  // namespace

std::string Swapped(const std::string& key) {
  if (key.starts_with("agones.dev/")) return std::string(kStable) + key;
  return key.starts_with("stable.agones.dev/") ? key.substr(kStable.size()) : key;
}

void SwapKeys(Json& object) {
  if (!object.is_structured()) return;
  for (const auto& [key, value] : object.items()) {
    if (key == "metadata") {
      SwapInMetadata(value);
    } else if (key == "labelSelector") {
      SwapInSelector(value);
    } else {
      SwapKeys(value);
    }
  }
}

}  // namespace scrim::v1alpha1
