#include "kube/patch.h"

#include "target.h"

// The input is a list of an object and a patch.
void scrim::tests::Fuzz(const std::string& input) {
  const Json pair = ParseJson(input).value_or(Json());
  if (!pair.is_array() || pair.size() != 2) return;
  const Json& object = pair[0];
  const Json& patch = pair[1];

  const Result<Json> patched = kube::ApplyJsonPatch(object, patch);
  Require(patched || !patched.error().message.empty(), "a refusal has a reason");
  const Json merged = kube::ApplyMergePatch(object, patch);
  Require(kube::ApplyMergePatch(merged, patch) == merged,
          "a merge patch changes nothing the second time");

  // A merge patch cannot set a null, so these have none.
  const Json before = kube::ApplyMergePatch(Json::object(), object);
  const Json after = kube::ApplyMergePatch(Json::object(), patch);
  Require(kube::ApplyMergePatch(before, kube::MergePatchBetween(before, after)) == after,
          "the patch between two values leads from one to the other");
  Require(kube::ApplyMergePatch(before, kube::ThreeWayPatch(before, after)) == after,
          "an apply leaves what it wants");
}
