#include "gameserver/live_state.h"

#include "model/game_server.h"

namespace scrim::gameserver {
namespace {

bool IsWrittenByScrim(const std::string& key) {
  if (key == model::kDevAddressAnnotation || key == model::kGatewayPortAnnotation) return false;
  return key.starts_with("agones.dev/") || key.starts_with("scrim.dev/") ||
         key.starts_with(model::kGrantLabelPrefix);
}

void KeepIfMissing(const Json& old, const std::string& key, Json& object) {
  if (At(object, {key}).is_null() && !At(old, {key}).is_null()) object[key] = old[key];
}

void KeepKeys(const Json& old, bool all, Json& metadata) {
  for (const char* map : {"labels", "annotations"}) {
    for (const auto& [key, value] : At(old, {map}).items()) {
      if (all || IsWrittenByScrim(key)) KeepIfMissing(old[map], key, metadata[map]);
    }
  }
}

void KeepOwnership(const Json& old, Json& metadata) {
  KeepIfMissing(old, "ownerReferences", metadata);
  for (const Json& name : At(old, {"finalizers"})) {
    const Json& kept = At(metadata, {"finalizers"});
    const bool ours = name == model::kFinalizer || name == model::kOldFinalizer;
    if (ours && std::find(kept.begin(), kept.end(), name) == kept.end())
      metadata["finalizers"].push_back(name);
  }
}

}  // namespace

void KeepLiveState(const Json& old, Json& object) {
  if (!model::DropsLiveState(old, object)) return;
  const std::string& state = StringAt(old, {"status", "state"});
  const bool drops_state = !state.empty() && At(object, {"status", "state"}).is_null();
  // Nothing tells which keys came from an allocation or a Fleet's template, and selectors need
  // them.
  const bool has_others_keys = state == "Allocated" || !kube::OwnersOf(old).empty();
  KeepKeys(At(old, {"metadata"}), drops_state && has_others_keys, object["metadata"]);
  if (!drops_state) return;

  // One of the wrong shape is left for the schema to refuse.
  const Json& status = At(object, {"status"});
  if (!At(object, {"spec"}).is_object() || !(status.is_null() || status.is_object())) return;

  for (const auto& [key, value] : old["status"].items())
    KeepIfMissing(old["status"], key, object["status"]);
  KeepOwnership(At(old, {"metadata"}), object["metadata"]);
  object["spec"].erase("ports");
  for (const char* key : {"ports", "container", "health", "sdkServer", "scheduling", "eviction"})
    KeepIfMissing(At(old, {"spec"}), key, object["spec"]);
}

}  // namespace scrim::gameserver
