#include <gtest/gtest.h>
#include <scrim/harness.h>

TEST(Scenarios, MatchOutlastsACrash) {
  const scrim::harness::Outcome outcome =
      scrim::harness::Run(SCENARIOS "/match.yaml", {.seeds = 10});
  EXPECT_TRUE(outcome.passed) << outcome.report;
}
