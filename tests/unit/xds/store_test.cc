#include "xds/store.h"

#include <gtest/gtest.h>

namespace scrim::tests {
namespace {

TEST(XdsStore, DeferredResourceIsBuiltOnceForAllChangesBeforeARead) {
  xds::Store store;
  const xds::ResourceId id{xds::ResourceType::kRoutes, "table"};
  std::size_t changes = 0;
  const Handle subscription = store.OnChange([&](const auto& ids) { changes += ids.size(); });
  int builds = 0;
  for (const char* bytes : {"first", "second"}) {
    const auto build = [&builds, &id, bytes] {
      ++builds;
      return xds::MakeVersioned({.id = id, .bytes = bytes});
    };
    store.Apply({}, {{id, build}});
  }
  EXPECT_EQ(changes, 2);
  EXPECT_EQ(store.Find(xds::ResourceType::kClusters, "other"), nullptr);
  EXPECT_EQ(builds, 0);
  EXPECT_EQ(store.Find(id.type, id.name)->bytes, "second");
  EXPECT_EQ(store.All(id.type).size(), 1);
  EXPECT_EQ(builds, 1);
}

}  // namespace
}  // namespace scrim::tests
