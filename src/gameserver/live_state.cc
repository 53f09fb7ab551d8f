#include "gameserver/live_state.h"

#include "model/game_server.h"

namespace scrim::gameserver {
namespace {

bool IsWrittenByScrim(const std::string& key) {
  if (key == model::kDevAddressAnnotation || key == model::kGatewayPortAnnotation) return false;
  return key.starts_with("agones.dev/") || key.starts_with("scrim.dev/") ||
         key.starts_with(model::kAllocationTokenLabelPrefix);
}

void RestoreIfMissing(const Json& old, const std::string& key, Json& object) {
  if (At(object, {key}).is_null() && !At(old, {key}).is_null()) object[key] = old[key];
}

void RestoreLabelsAndAnnotations(const Json& old, bool all, Json& metadata) {
  for (const char* map : {"labels", "annotations"}) {
    for (const auto& [key, value] : At(old, {map}).members()) {
      if (all || IsWrittenByScrim(key)) RestoreIfMissing(old[map], key, metadata[map]);
    }
  }
}

void RestoreOwnerAndFinalizers(const Json& old, Json& metadata) {
  RestoreIfMissing(old, "ownerReferences", metadata);
  for (const Json& name : At(old, {"finalizers"}).elements()) {
    const Json& kept = At(metadata, {"finalizers"});
    const bool ours = name == model::kFinalizer || name == model::kOldFinalizer;
    if (ours && std::ranges::count(kept.elements(), name) == 0)
      metadata["finalizers"].push_back(name);
  }
}

}  // namespace

void RestoreLiveState(const Json& old, Json& object) {
  if (!model::DropsLiveState(old, object)) return;
  const std::string& state = StringAt(old, {"status", "state"});
  const bool drops_state = !state.empty() && At(object, {"status", "state"}).is_null();
  // Keys from an allocation or a Fleet's template cannot be recognized, and selectors need them.
  const bool has_foreign_keys = state == "Allocated" || !kube::OwnersOf(old).empty();
  RestoreLabelsAndAnnotations(At(old, {"metadata"}), drops_state && has_foreign_keys,
                              object["metadata"]);
  if (!drops_state) return;

  // An object of the wrong shape is left for the schema to reject.
  const Json& status = At(object, {"status"});
  if (!At(object, {"spec"}).is_object() || !(status.is_null() || status.is_object())) return;

  for (const auto& [key, value] : old["status"].members())
    RestoreIfMissing(old["status"], key, object["status"]);
  RestoreOwnerAndFinalizers(At(old, {"metadata"}), object["metadata"]);
  object["spec"].erase("ports");
  for (const char* key : {"ports", "container", "health", "sdkServer", "scheduling", "eviction"})
    RestoreIfMissing(At(old, {"spec"}), key, object["spec"]);
}

}  // namespace scrim::gameserver
