#include "fleet/fleet_metrics.h"
#include "model/canonical_template.h"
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
  const model::Fleet fleet{.meta = {{"games", "arena"}},
                           .replicas = 7,
                           .status = {{.counters = {{"rooms", {.capacity = 9}}}}}};
  const model::Autoscaler autoscaler{
      .meta = {{"games", "auto"}}, .fleet = "arena", .status = {{.able_to_scale = true}}};
  fleet::SetFleetGauges(fleet, 3, metrics);
  fleet::SetAutoscalerGauges(autoscaler, metrics);
  for (
      const char* line :
      {R"(agones_fleets_replicas_count{name="arena",namespace="games",type="desired"} 7)",
       R"(agones_fleet_counters{counter="rooms",name="arena",namespace="games",type="total_capacity"} 9)",
       R"(agones_fleet_autoscalers_able_to_scale{fleet_name="arena",name="auto",namespace="games"} 1)"})
    EXPECT_THAT(metrics.Text(), testing::HasSubstr(line));
  fleet::ClearFleetGauges(metrics);
  EXPECT_THAT(metrics.Text(), testing::Not(testing::HasSubstr(R"({name="arena")")));
}

}  // namespace
}  // namespace scrim::tests
