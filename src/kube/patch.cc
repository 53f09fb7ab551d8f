#include "kube/patch.h"

namespace scrim::kube {

Json ApplyMergePatch(Json object, const Json& patch) {
  object.merge_patch(patch);
  return object;
}

Result<Json> ApplyJsonPatch(const Json& object, const Json& patch) {
  try {
    return object.patch(patch);
  } catch (const Json::exception& error) {
    return Fail("the JSON patch does not apply: {}", error.what());
  }
}

Json ThreeWayPatch(const Json& last_applied, Json wanted) {
  if (!last_applied.is_object() || !wanted.is_object()) return wanted;
  for (const auto& [key, value] : last_applied.items()) {
    Json& entry = wanted[key];  // A key that is left out becomes null, which removes it.
    entry = ThreeWayPatch(value, std::move(entry));
  }
  return wanted;
}

}  // namespace scrim::kube
