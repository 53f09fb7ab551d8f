#include "contract.h"

namespace scrim::tests {
namespace {

std::string NamesIn(const Json& list) {
  Strings names;
  for (const Json& item : list["items"].elements()) names.push_back(kube::KeyOf(item).name);
  return Join(names, " ");
}

TEST_F(Contract, ListHeedsLabelAndFieldSelectors) {
  Create(kWidgets, "a", "metadata: {labels: {team: red}}");
  Create(kWidgets, "b", "metadata: {labels: {team: blue}}");
  Create(kWidgets, "c");
  EXPECT_EQ(NamesIn(Must(List(kWidgets, {"team"}))), "a b");
  EXPECT_EQ(NamesIn(Must(List(kWidgets, {"team notin (red)"}))), "b c");
  EXPECT_EQ(NamesIn(Must(List(kWidgets, {"team!=blue", "metadata.name!=c"}))), "a");
  EXPECT_EQ(NamesIn(Must(List(kWidgets, {.fields = "metadata.name=b"}))), "b");
  EXPECT_EQ(Code(List(kWidgets, {"team in red"})), 400);
}

TEST_F(Contract, ItemsOfABuiltInListDoNotSayTheirKind) {
  Create(kube::kLeases, "l");
  Create(kWidgets, "w");
  EXPECT_FALSE(Must(List(kube::kLeases))["items"][0].contains("kind"));
  EXPECT_EQ(Must(List(kWidgets))["items"][0]["kind"], "Widget");
}

TEST_F(Contract, AllPagesComeFromOneSnapshot) {
  for (const char* name : {"a", "b", "c", "d"}) Create(kWidgets, name, "spec: {v: 1}");
  const Json first = Must(List(kWidgets, {}, 2));
  Must(Delete(kWidgets, "c"));
  Must(Patch(kWidgets, "d", "spec: {v: 2}"));
  Create(kWidgets, "e");
  const Json second = Must(List(kWidgets, {}, 5, StringAt(first, {"metadata", "continue"})));
  EXPECT_EQ(NamesIn(first) + " " + NamesIn(second), "a b c d");
  EXPECT_EQ(second["items"][1]["spec"]["v"], 1);
  EXPECT_EQ(kube::VersionOf(second), kube::VersionOf(first));
  EXPECT_EQ(StringAt(second, {"metadata", "continue"}), "");
}

TEST_F(Contract, TheLargestPageHoldsEverything) {
  for (const char* name : {"a", "b"}) Create(kWidgets, name);
  EXPECT_EQ(NamesIn(Must(List(kWidgets, {}, std::numeric_limits<int>::max()))), "a b");
}

TEST_F(Contract, APageLooksPastWhatWasMadeSinceTheFirst) {
  const std::string red = "metadata: {labels: {team: red}}";
  for (const char* name : {"a", "m", "z"}) Create(kWidgets, name, red);
  const Json first_of_all = Must(List(kWidgets, {}, 1));
  const Json first_of_team = Must(List(kWidgets, {"team=red"}, 1));
  for (const char* name : {"b", "c", "d"}) Create(kWidgets, name, red);
  for (const auto& [labels, first] : {std::pair("", first_of_all), {"team=red", first_of_team}}) {
    const Json second =
        Must(List(kWidgets, {labels}, 1, StringAt(first, {"metadata", "continue"})));
    const Json third =
        Must(List(kWidgets, {labels}, 1, StringAt(second, {"metadata", "continue"})));
    EXPECT_EQ(NamesIn(first) + NamesIn(second) + NamesIn(third), "amz") << labels;
  }
}

TEST_F(Contract, WatchFromAListMissesNothingInBetween) {
  Create(kWidgets, "old");
  const std::string version = kube::VersionOf(Must(List(kWidgets)));
  Must(Delete(kWidgets, "old"));
  Create(kWidgets, "new");
  Watch(kWidgets, version);
  Must(Patch(kWidgets, "new", "spec: {a: 1}"));
  for (const char* event : {"DELETED old", "ADDED new", "MODIFIED new"}) EXPECT_EQ(Next(), event);
}

TEST_F(Contract, LeavingASelectorLooksLikeADeletionOfThePreviousContent) {
  Watch(kWidgets, kube::VersionOf(Create(kWidgets, "w")), {"team=red"});
  Must(Patch(kWidgets, "w", "metadata: {labels: {team: red}}"));
  const Json outside = Must(Patch(kWidgets, "w", "metadata: {labels: {team: blue}}"));
  EXPECT_EQ(Next(), "ADDED w");
  ASSERT_EQ(Next(), "DELETED w");
  EXPECT_EQ(kube::LabelsOf(last_), (StringMap{{"team", "red"}}));
  EXPECT_EQ(kube::VersionOf(last_), kube::VersionOf(outside));
}

TEST_F(Contract, ExpiredVersionIsGone) {
  Watch(kWidgets, "1");
  EXPECT_EQ(Next(), "END 410");
}

TEST_F(Contract, BookmarkCarriesAVersionToResumeFrom) {
  const std::string version = kube::VersionOf(Create(kWidgets, "before"));
  Create(kWidgets, "unseen");
  // No one watch is promised a bookmark.
  for (int tries = 0; tries < 10 && bookmarks_.empty(); ++tries) {
    Watch(kWidgets, version, {"nothing=matches"});
    Next();
  }
  ASSERT_FALSE(bookmarks_.empty());
  Watch(kWidgets, bookmarks_.back());
  Create(kWidgets, "after");
  EXPECT_EQ(Next(), "ADDED after");
}

TEST_F(Contract, UnknownResourceIsNotFound) {
  const kube::Resource unknown{"contract.example", "v1", "gizmos", "Gizmo"};
  EXPECT_EQ(Code(List(unknown)), 404);
  Watch(unknown, "");
  EXPECT_EQ(Next(), "END 404");
}

}  // namespace
}  // namespace scrim::tests
