#include "fleet/gauges.h"
#include "model/template_identity.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

bool MeanTheSame(const std::string& one, const std::string& other) {
  return model::CanonicalTemplate(Yaml(one)) == model::CanonicalTemplate(Yaml(other));
}

TEST(TemplateIdentity, IgnoresSpelling) {
  EXPECT_TRUE(
      MeanTheSame("limits: {cpu: 0.2, memory: 1.5Gi}", "limits: {cpu: 200m, memory: 1536Mi}"));
  EXPECT_TRUE(MeanTheSame("emptyDir: {sizeLimit: 1e3}", "emptyDir: {sizeLimit: 1k}"));
  EXPECT_TRUE(
      MeanTheSame("{a: {b: [], c: null}, readOnly: false, nodeSelector: {}, divisor: '0'}", "{}"));
}

TEST(TemplateIdentity, HeedsZerosAndEmptyValuesThatMeanSomething) {
  for (const char* text : {"runAsUser: 0", "allowPrivilegeEscalation: false", "labels: {a: ''}",
                           "args: ['']", "labelSelector: {}", "counters: {rooms: {}}"})
    EXPECT_FALSE(MeanTheSame(text, "{}")) << text;
  EXPECT_FALSE(MeanTheSame("env: [{value: 1000m}]", "env: [{value: '1'}]"));
}

TEST(FleetGauges, HaveAgonessNamesAndGoWithTheirObject) {
  Metrics metrics;
  fleet::Gauges gauges(metrics);
  const model::Fleet fleet{.replicas = 7, .status = {{.counters = {{"rooms", {.capacity = 9}}}}}};
  const model::Autoscaler scaler{.fleet = "arena", .status = {{.able = true}}};
  gauges.Show({"games", "arena"}, &fleet, 3);
  gauges.Show({"games", "auto"}, &scaler);
  for (
      const char* line :
      {R"(agones_fleets_replicas_count{name="arena",namespace="games",type="desired"} 7)",
       R"(agones_fleet_counters{counter="rooms",name="arena",namespace="games",type="total_capacity"} 9)",
       R"(agones_fleet_autoscalers_able_to_scale{fleet_name="arena",name="auto",namespace="games"} 1)"})
    EXPECT_THAT(metrics.Text(), testing::HasSubstr(line));
  gauges.Show({"games", "arena"}, nullptr, 0);
  EXPECT_THAT(metrics.Text(), testing::Not(testing::HasSubstr(R"({name="arena")")));
}

}  // namespace
}  // namespace scrim::tests
