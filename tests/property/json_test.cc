// Json is our own type, so its text and its patches are compared with nlohmann's.
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "kube/patch.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

std::string AnyJsonKey() {
  return *rc::gen::element<std::string>("a", "b", "0", "a/b", "~", "é\n", "\"q\\");
}

Json AnyJson(int depth = 3) {
  const int choice = RandomBelow(depth == 0 ? 6 : 10);
  if (choice < 6)
    return Json::array({nullptr, true, -3, 0.25, ~std::uint64_t{0}, AnyJsonKey()})[choice];
  Json value = choice == 6 ? Json::array() : Json::object();
  for (int left = RandomBelow(4); left > 0; --left) {
    if (value.is_array()) value.push_back(AnyJson(depth - 1));
    if (value.is_object()) value[AnyJsonKey()] = AnyJson(depth - 1);
  }
  return value;
}

std::string AnyPointer() {
  std::string pointer;
  for (int left = 1 + RandomBelow(2); left > 0; --left)
    pointer += *rc::gen::element<std::string>("/a", "/b", "/0", "/1", "/01", "/-", "/a~1b", "/~0");
  return pointer;
}

nlohmann::json Theirs(const Json& json) { return nlohmann::json::parse(Dump(json)); }

RC_GTEST_PROP(Json, PrintsAsTheLibraryDoesAndReadsThatBack, ()) {
  const Json value = AnyJson();
  RC_ASSERT(Dump(value) == Theirs(value).dump());
  RC_ASSERT(Dump(value, 2) == Theirs(value).dump(2));
  RC_ASSERT(MustParse(Dump(value, 2)) == value);
}

RC_GTEST_PROP(Json, MergesAsTheLibraryDoesAndLeavesItsCopiesAlone, ()) {
  const Json before = AnyJson();
  const std::string text = Dump(before);
  const Json patch = AnyJson();
  nlohmann::json expected = Theirs(before);
  expected.merge_patch(Theirs(patch));
  RC_ASSERT(Dump(kube::ApplyMergePatch(before, patch)) == expected.dump());
  RC_ASSERT(Dump(before) == text);
}

RC_GTEST_PROP(Json, ThePatchBetweenTwoValuesLeadsFromOneToTheOther, ()) {
  const Json before = AnyJson();
  const Json after = AnyJson();
  const Json patch = kube::JsonPatchBetween(before, after);
  RC_ASSERT(Must(kube::ApplyJsonPatch(before, patch)) == after);
  RC_ASSERT(Theirs(before).patch(Theirs(patch)).dump() == Dump(after));
}

RC_GTEST_PROP(Json, AppliesAnOperationAsTheLibraryDoes, ()) {
  const Json before = {{"a", Json::array({AnyJson(1), AnyJson(1)})}, {"b", {{"a", AnyJson(1)}}}};
  const std::string text = Dump(before);
  const auto op =
      *rc::gen::element<std::string>("add", "remove", "replace", "move", "copy", "test");
  const Json patch = {
      {{"op", op}, {"path", AnyPointer()}, {"from", AnyPointer()}, {"value", AnyJson(0)}}};
  std::string expected = "refused";
  try {
    expected = Theirs(before).patch(Theirs(patch)).dump();
  } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch)
  }
  RC_ASSERT(kube::ApplyJsonPatch(before, patch)
                .map([](const Json& after) { return Dump(after); })
                .value_or("refused") == expected);
  RC_ASSERT(Dump(before) == text);
}

}  // namespace
}  // namespace scrim::tests
