#include "app/controller/controller.h"

#include "fakes/cluster/autopilot_webhook.h"
#include "fakes/runtime/memory_files.h"
#include "kube/quantity.h"
#include "model/game_server.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::HasSubstr;

/// Holds each request back for a while, and counts the reads of Pods and GameServers.
class SlowApi final : public kube::Api {
 public:
  SlowApi(Runtime& runtime, kube::Api& api) : runtime_(runtime), api_(api) {}

  Handle Send(kube::Request request, ReplyCallback done) override {
    if (request.verb == kube::Verb::kGet &&
        (request.resource.Is(kube::kPods) || request.resource.Is(model::kGameServers)))
      ++reads;
    const auto call = std::make_shared<Handle>();
    *call = runtime_.After(
        200ms, [this, &call = *call, request, done] { call = api_.Send(request, done); });
    return Handle(call);
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

  int reads = 0;

 private:
  Runtime& runtime_;
  kube::Api& api_;
};

/// One replica on a bare API server, with no scheduler and no kubelet.
class GameServerController : public testing::Test, protected FakeApiFixture {
 protected:
  static Result<app::ControllerConfig> Configure(Strings arguments,
                                                 const StringMap& variables = {}) {
    arguments.insert(arguments.begin(), "--enable=gameservers,apiserver");
    app::ControllerOptions options;
    Flags flags("scrim-controller", "");
    options.AddTo(flags);
    RETURN_IF_ERROR(flags.Parse(arguments, variables));
    fakes::MemoryFiles none;
    return app::ControllerConfig::Load(options, none);
  }

  void Start(const Strings& arguments = {}, bool slow = false) {
    kube::Api& used = slow ? static_cast<kube::Api&>(slow_api_) : api;
    controller_.emplace(app::Controller::Dependencies{env(), used, nullptr, files_},
                        Must(Configure(arguments)), "one");
    server.SetAdmission(webhooks_);
    server.AssumeServiceAccount("agones-sdk");
    runtime.RunFor(1s);
  }

  kube::Reply Make(const std::string& name, const std::string& spec = "", Duration then = 5s) {
    Json object = kube::NewObject(model::kGameServers, {"default", name});
    object["spec"] = Yaml(
        "{ports: [{containerPort: 1}], template: {spec: {containers: [{name: game, image: a}]}}}");
    object["spec"].Merge(Yaml("{" + spec + "}"));
    kube::Reply reply = server.Serve(
        {kube::Verb::kCreate, model::kGameServers, {.ns = "default"}, "", object}, "test");
    runtime.RunFor(then);
    return reply;
  }

  std::string StateOf(const std::string& name) {
    return StringAt(server.store().Find(model::kGameServers, {"default", name}),
                    {"status", "state"});
  }

  SlowApi slow_api_{runtime, api};
  fakes::MemoryFiles files_;
  std::optional<app::Controller> controller_;
  fakes::Webhooks webhooks_{
      [this](const http::Request& request) { return (*controller_).Serve(request).TakeIfReady(); }};
};

TEST_F(GameServerController, BadSettingsAreNamed) {
  EXPECT_THAT(ErrorOf(Configure({}, {{"CLOUD_PRODUCT", "x"}})),
              HasSubstr(R"(CLOUD_PRODUCT: unknown cloud product: "x")"));
  EXPECT_THAT(ErrorOf(Configure({"--min-port=9000"})),
              HasSubstr("ends at 8000, before it starts at 9000"));
  EXPECT_THAT(ErrorOf(Configure({R"(--additional-port-ranges={"a":[7990,8010]})"})),
              HasSubstr(R"("a" and "default" overlap)"));
  EXPECT_THAT(ErrorOf(Configure({R"(--additional-port-ranges={"a":[1]})"})),
              HasSubstr("a: must be [first, last]"));
  EXPECT_THAT(ErrorOf(Configure({"--sidecar-cpu-request=1", "--sidecar-cpu-limit=500m"})),
              HasSubstr("is above"));
  EXPECT_THAT(ErrorOf(Configure({"--sidecar-cpu-request=30m", "--sidecar-cpu-limit=20m"})),
              HasSubstr("is above"));
  EXPECT_TRUE(Configure({"--sidecar-cpu-limit=20m"}));
  EXPECT_THAT(ErrorOf(Configure({"--sidecar-memory-limit=1MB"})), HasSubstr("is not a quantity"));
  Start({"--feature-gates=PortRanges=false"});
  EXPECT_THAT(log, HasSubstr("have no effect, and stay as Agones has them by default: PortRanges"));
}

TEST_F(GameServerController, DryRunLogsEachWriteOnceAndMakesNone) {
  Start({"--dry-run"});
  Must(Make("picked"));
  Must(Make("bare", "ports: null"));
  Must(server.Serve({kube::Verb::kMergePatch,
                     model::kGameServers,
                     {"default", "bare"},
                     "",
                     Yaml("{metadata: {annotations: {scrim.dev/ports: '[]'}}}")},
                    "test"));
  const std::uint64_t revision = server.store().revision();
  log.clear();
  Start({"--dry-run"});
  runtime.RunFor(1h);
  EXPECT_EQ(server.store().revision(), revision);
  EXPECT_THAT(log, HasSubstr("would create Pod default/bare\n"));
  EXPECT_THAT(
      log, testing::ContainsRegex(R"(would change GameServer default/picked: .*"hostPort":7000)"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 3) << log;
}

TEST_F(GameServerController, LongQueueCausesNoReads) {
  Start({}, true);
  runtime.RunFor(5s);
  for (int i = 0; i < 100; ++i) Must(Make(fmt::format("duel-{}", i), "", 0s));
  runtime.RunFor(30s);
  EXPECT_EQ(StateOf("duel-99"), "Starting");
  EXPECT_EQ(slow_api_.reads, 0);
}

TEST_F(GameServerController, MetricsHaveAgonessNames) {
  Start();
  Must(Make("duel"));
  const std::string series = R"({fleet_name="none",namespace="default",type=)";
  for (const std::string& line :
       {"agones_gameservers_count" + series + R"("Starting"} 1)",
        "agones_gameservers_count" + series + R"("Creating"} 0)",
        "agones_gameservers_total" + series + R"("Creating"} 1)",
        "agones_gameserver_state_duration_count" + series + R"("PortAllocation"} 1)"}) {
    EXPECT_THAT(env().metrics.Text(), HasSubstr(line));
  }
}

TEST_F(GameServerController, MetricsCountAllocationsAndTheServersOfNodes) {
  for (const std::string node : {"{name: busy}", "{name: idle}",
                                 "{name: system}, spec: {taints: [{key: agones.dev/agones-system, "
                                 "effect: NoExecute}]}"})
    Put(Yaml("{apiVersion: v1, kind: Node, metadata: " + node + "}"));
  Start();
  for (const std::string name : {"one", "two"}) {
    Must(Make(name));
    Must(server.Serve({kube::Verb::kMergePatch,
                       model::kGameServers,
                       {"default", name},
                       "",
                       Yaml("status: {state: Allocated, nodeName: busy}")},
                      "test"));
  }
  runtime.RunFor(10s);
  for (const char* line :
       {R"(agones_gameservers_allocations_total{fleet_name="none",namespace="default"} 2)",
        R"(agones_nodes_count{empty="true"} 1)", R"(agones_nodes_count{empty="false"} 1)",
        "agones_gameservers_node_count_count 2", "agones_gameservers_node_count_sum 2",
        R"(agones_gameservers_node_count_bucket{le="1.00001"} 1)",
        R"(agones_gameservers_node_count_bucket{le="2.00001"} 2)"}) {
    EXPECT_THAT(env().metrics.Text(), HasSubstr(line));
  }
}

TEST_F(GameServerController, ServerThatMissedTheWebhookOrWhoseNameIsTakenSaysSo) {
  Must(Make("raw"));
  Put(
      Yaml("{apiVersion: v1, kind: Pod, metadata: {name: taken}, spec: {containers: [{name: a, "
           "image: a}]}}"));
  Start();
  Must(Make("taken"));
  EXPECT_THAT(log, HasSubstr("default/raw is Error: It was made without the mutating webhook"));
  EXPECT_THAT(log, HasSubstr("default/taken is Error: Another Pod has its name"));
}

TEST_F(GameServerController, StaleCacheGivesAnEndedServerNoPod) {
  Put(Yaml(
      R"({apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: agones-controller-lock},
               spec: {holderIdentity: agones, leaseDurationSeconds: 20}})"));
  Start();
  Must(Make("duel", "ports: null"));
  SetFault(faults.stalled[model::kGameServers.Name()], 1);
  Must(server.Serve({kube::Verb::kMergePatch,
                     model::kGameServers,
                     {"default", "duel"},
                     "",
                     Yaml("status: {state: Unhealthy}")},
                    "test"));
  runtime.RunFor(1min);
  EXPECT_THAT(log, HasSubstr("one holds the Lease"));
  EXPECT_TRUE(server.store().All(kube::kPods).empty());
}

TEST_F(GameServerController, ServerThatGoesWithAPodThatTheCacheMissedGetsNoSecondPod) {
  Start();
  SetFault(faults.stalled[kube::kPods.Name()], 1);
  for (Duration delay = 0ms; delay < 80ms; delay += 2ms) {
    Must(Make("duel"));
    ASSERT_EQ(server.store().All(kube::kPods).size(), 1);
    Must(server.Serve({kube::Verb::kMergePatch,
                       model::kGameServers,
                       {"default", "duel"},
                       "",
                       Yaml("{metadata: {finalizers: null}, status: {state: Creating}}")},
                      "test"));
    runtime.RunFor(delay);
    Remove(model::kGameServers, {"default", "duel"});
    Remove(kube::kPods, {"default", "duel"});
    runtime.RunFor(5s);
    ASSERT_TRUE(server.store().All(kube::kPods).empty()) << FormatDuration(delay);
  }
}

TEST_F(GameServerController, TemplateOfAnyShapeIsRefusedOrAnError) {
  Start();
  EXPECT_THAT(ErrorOf(Make("a", "template: {spec: {containers: 7}}")),
              HasSubstr("spec.template.spec.containers: must be of type array"));
  EXPECT_THAT(ErrorOf(Make("a", "template: {metadata: {labels: {a: 1}}}")),
              HasSubstr("labels.a: must be of type string"));
  EXPECT_THAT(ErrorOf(Make("a", "ports: [7]")), HasSubstr("spec.ports[0]"));
  EXPECT_THAT(ErrorOf(Make(std::string(64, 'a'))), HasSubstr("metadata.name"));
  EXPECT_THAT(ErrorOf(Make("a", "template: {spec: {volumes: 7}}")), HasSubstr("spec.volumes"));
  Must(Make("a", "template: {spec: {containers: [{name: game}]}}"));
  EXPECT_EQ(StateOf("a"), "Error");
  for (const char* body : {"", "[]", R"({"request":7})"})
    EXPECT_EQ(controller_->Serve({.method = "POST", .path = "/mutate", .body = body})
                  .TakeIfReady()
                  ->status,
              400);
}

TEST(Quantity, EqualAmountsCompareEqual) {
  for (const auto& [one, other] : {std::pair("1000m", "1"),
                                   {"0.2", "200m"},
                                   {"1Ki", "1024"},
                                   {"1.5Gi", "1536Mi"},
                                   {"1e3", "1k"},
                                   {"+.5", "500000u"},
                                   {"1E", "1e18"},
                                   {"12e-3", "12m"}}) {
    EXPECT_TRUE(kube::ParseQuantity(one)) << one;
    EXPECT_EQ(kube::ParseQuantity(one), kube::ParseQuantity(other)) << one;
  }
  for (const char* bad : {"", "m", "1MB", "1 ", "1e", "1.2.3", "1ki", "1-1"})
    EXPECT_FALSE(kube::ParseQuantity(bad)) << bad;
}

TEST(Quantity, OneThatOverflowsIsRefused) {
  EXPECT_FALSE(kube::ParseQuantity(std::string(4900, '9') + "e100"));
}

}  // namespace
}  // namespace scrim::tests
