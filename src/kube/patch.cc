#include "kube/patch.h"

#include "base/text.h"

namespace scrim::kube {
namespace {

// Without these limits, a small patch could make an object of any size or depth.
constexpr std::size_t kMaxOperations = 10'000;
constexpr int kMaxPathLength = 64;
constexpr std::size_t kMaxCopiedBytes = 3 << 20;

/// Throws where a path leads nowhere.
Result<void> CheckOperation(const Json& object, const Json& operation, std::size_t& copied) {
  const std::string& path = StringAt(operation, {"path"});
  if (std::ranges::count(path, '/') > kMaxPathLength)
    return Fail("a path of the JSON patch has more than {} parts", kMaxPathLength);
  if (!path.empty() && !object.at(Json::json_pointer(path).parent_pointer()).is_structured())
    return Fail("the JSON patch does not apply: {} is inside a plain value", Quote(path));
  if (!operation.contains("from")) return {};
  const std::string text = Dump(object.at(Json::json_pointer(StringAt(operation, {"from"}))));
  copied += text.size();
  if (copied > kMaxCopiedBytes || !ParseJson(text))
    return Fail("the JSON patch copies more than 3 MiB, or nests too deeply");
  return {};
}

}  // namespace

Json ApplyMergePatch(Json object, const Json& patch) {
  object.merge_patch(patch);
  return object;
}

Result<Json> ApplyJsonPatch(const Json& object, const Json& patch) {
  if (!patch.is_array() || patch.size() > kMaxOperations)
    return Fail("a JSON patch is a list of at most {} operations", kMaxOperations);
  try {
    Json patched = object;
    std::size_t copied = 0;
    for (const Json& operation : patch) {
      RETURN_IF_ERROR(CheckOperation(patched, operation, copied));
      patched.patch_inplace(Json::array({operation}));
    }
    return patched;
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

Json MergePatchBetween(const Json& before, const Json& after) {
  if (!before.is_object() || !after.is_object()) return after;
  Json patch = Json::object();
  for (const auto& [key, value] : before.items()) {
    if (!after.contains(key) && !value.is_null()) patch[key] = nullptr;
  }
  for (const auto& [key, value] : after.items()) {
    if (const Json& old = At(before, {key}); old != value)
      patch[key] = MergePatchBetween(old, value);
  }
  return patch;
}

}  // namespace scrim::kube
