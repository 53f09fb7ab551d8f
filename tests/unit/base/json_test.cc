#include "tests/support/values.h"

namespace scrim::tests {
namespace {

TEST(Json, AnEditCopiesOnlyThePathToIt) {
  const Json before = Yaml("{spec: {ports: [1]}, status: {state: Ready, ports: [2]}}");
  Json after = before;
  after["status"]["state"] = "Allocated";
  after.Merge(Yaml("spec: {ports: [1]}"));
  EXPECT_EQ(before["status"]["state"], "Ready");
  EXPECT_TRUE(At(after, {"spec"}).Shares(before["spec"]));
  EXPECT_TRUE(At(after, {"status", "ports"}).Shares(before["status"]["ports"]));
}

TEST(Json, ZeroIsNotNull) {
  EXPECT_FALSE(Json() == 0);
  EXPECT_FALSE(Json(0) == nullptr);
  EXPECT_TRUE(Json(0.0) == 0);
}

TEST(Json, OfARepeatedKeyTheLastCounts) {
  EXPECT_EQ(Dump(MustParse(R"({"b": 1, "a": 2, "b": 3})")), R"({"a":2,"b":3})");
}

TEST(Json, ReadsWhatClientsSendAndSaysWhereTextIsWrong) {
  using namespace std::string_literals;
  EXPECT_EQ(MustParse("\xEF\xBB\xBF[1]\n\0"s), Json::array({1}));
  EXPECT_EQ(MustParse("0.30000000000000004").number<double>(), 0.1 + 0.2);
  EXPECT_EQ(ErrorOf(ParseJson("[1, x]")), "not JSON: syntax error at byte 5");
  for (const char* text : {"", "1e999", "{} {}", "\"\xFF\"", R"("\ud800")", "[1,]"})
    EXPECT_THAT(ErrorOf(ParseJson(text)), testing::StartsWith("not JSON")) << text;
  EXPECT_TRUE(ParseJson(std::string(1000, '[') + std::string(1000, ']')));
  EXPECT_THAT(ErrorOf(ParseJson(std::string(1001, '['))), testing::HasSubstr("1000 deep"));
}

int ReadReplicas(const Field& spec) { return spec["replicas"].Int(); }

TEST(Field, AVersionIsDecodedOnceAndAgainAfterAnEdit) {
  Json spec = {{"replicas", 1}};
  const std::shared_ptr<const int> first = TryDecode(spec, ReadReplicas);
  EXPECT_EQ(TryDecode(Json(spec), ReadReplicas), first);
  spec["replicas"] = 2;
  EXPECT_EQ(*TryDecode(spec, ReadReplicas), 2);
  EXPECT_EQ(*first, 1);
}

TEST(Field, EachReaderOfAWrongValueGetsTheError) {
  const Json spec = {{"replicas", "x"}};
  for (int reader = 0; reader < 2; ++reader)
    EXPECT_THAT(ErrorOf(DecodeShared(spec, ReadReplicas)), testing::HasSubstr("whole number"));
}

}  // namespace
}  // namespace scrim::tests
