#include "app/controller/controller_process.h"

#include "fakes/fake_node_labels.h"
#include "fakes/runtime/memory_files.h"
#include "scenarios/simulation/simulated_listeners.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class ControllerProcessTest : public testing::Test, public FakeApiFixture {
 protected:
  void Start(const gateway::EnvoyDrainer::AdminClient& envoy_admin = nullptr) {
    config_ = Must(app::ProcessConfig::Load({.enabled = {true, false, false}}, options_, files_));
    program_.emplace(
        app::ControllerProcess::Dependencies{
            {env(), api, &nodes_, files_}, process, listeners_, envoy_admin},
        config_, "test");
    runtime.RunFor(1s);
  }

  int StatusOf(const std::string& path) {
    return listeners_.ports().Send(8080, {"GET", path}).TakeIfReady().value().value().status;
  }

  bool exited() const { return process.exit_result().has_value(); }

  void WriteXdsCertificate(const Tls& tls) {
    Must(files_.Write("cert", tls.certificate));
    Must(files_.Write("key", tls.key));
  }

  fakes::MemoryFiles files_;
  fakes::FakeNodeLabels nodes_{runtime, server.store(), faults};
  scenarios::SimulatedListeners listeners_;
  app::ProcessOptions options_;
  app::ProcessConfig config_;
  std::optional<app::ControllerProcess> program_;
};

TEST_F(ControllerProcessTest, StaysReadyForTheStopDelayAndThenExits) {
  options_.stop_delay = 30s;
  Start();
  process.Terminate();
  runtime.RunFor(29s);
  EXPECT_EQ(StatusOf("/readyz"), 200);
  EXPECT_FALSE(exited());
  runtime.RunFor(1100ms);
  ASSERT_TRUE(exited());
  EXPECT_EQ(ErrorOf(*process.exit_result()), "(no error)");
}

TEST_F(ControllerProcessTest, ExitsOnlyWhenEnvoyIsDrained) {
  int active = 1;
  Start([&active](const http::Request& /*request*/) {
    return http::Response{200, fmt::format("http.internal_http.downstream_rq_active: {}", active)};
  });
  process.Terminate();
  runtime.RunFor(1min);
  EXPECT_EQ(StatusOf("/readyz"), 503);
  EXPECT_EQ(StatusOf("/healthz"), 200);
  EXPECT_FALSE(exited());
  active = 0;
  runtime.RunFor(gateway::EnvoyDrainer::kQuietTime + 1s);
  EXPECT_TRUE(exited());
}

TEST_F(ControllerProcessTest, PortInUseEndsItWithAnError) {
  Metrics metrics;
  app::ProbesAndMetricsHandler other(metrics, nullptr);
  const Handle port = Must(listeners_.ServeHttp(options_.http_address, other));
  Start();
  ASSERT_TRUE(exited());
  EXPECT_THAT(ErrorOf(*process.exit_result()), testing::HasSubstr("cannot listen on"));
}

TEST_F(ControllerProcessTest, OnlyAValidNewCertificateReopensTheXdsPort) {
  options_.xds_tls.certificate = "cert";
  options_.xds_tls.key = "key";
  WriteXdsCertificate(MakeTls("old"));
  Start();
  runtime.RunFor(20s);
  WriteXdsCertificate({"broken", "broken"});
  runtime.RunFor(20s);
  EXPECT_THAT(log, testing::HasSubstr("keeping the certificates in use"));
  EXPECT_THAT(log, testing::Not(testing::HasSubstr("clients will reconnect")));
  WriteXdsCertificate(MakeTls("new"));
  runtime.RunFor(app::CertificateReloader::kPeriod);
  EXPECT_THAT(log, testing::HasSubstr("clients will reconnect"));
}

}  // namespace
}  // namespace scrim::tests
