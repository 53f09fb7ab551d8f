#include <gtest/gtest.h>

#include "gateway/envoy_drainer.h"
#include "tests/support/fake_api_fixture.h"

namespace scrim::tests {
namespace {

class EnvoyDrain : public testing::Test, protected FakeApiFixture {
 protected:
  std::optional<http::Response> Admin(const http::Request& request) {
    if (!envoy_running_) return std::nullopt;
    if (envoy_hangs_) return http::Response{504};
    if (request.method == "POST") health_check_failing_ = request.path == "/healthcheck/fail";
    return http::Response{200, fmt::format("http.external_http.downstream_rq_active: {}\n"
                                           "http.external_http.downstream_rq_total: {}\n"
                                           "http.internal_http.downstream_rq_active: 0\n",
                                           active_, total_)};
  }

  void Start() {
    drainer_.Start([this] { ++done_; });
  }

  bool envoy_running_ = true;
  bool envoy_hangs_ = false;
  bool health_check_failing_ = false;
  int active_ = 0;
  int total_ = 0;
  int done_ = 0;
  gateway::EnvoyDrainer drainer_{env(),
                                 [this](const http::Request& request) { return Admin(request); }};
};

TEST_F(EnvoyDrain, LastsWhileARequestIsOpenOrNewOnesCome) {
  active_ = 10;
  Start();
  runtime.RunFor(10min);
  EXPECT_TRUE(health_check_failing_);
  active_ = 0;
  for (; total_ < 10; ++total_) runtime.RunFor(3s);
  runtime.RunFor(4s);
  EXPECT_EQ(done_, 0);
  runtime.RunFor(1min);
  EXPECT_EQ(done_, 1);
}

TEST_F(EnvoyDrain, WaitsForABusyEnvoyButNotForOneThatIsGone) {
  envoy_hangs_ = true;
  Start();
  runtime.RunFor(1min);
  EXPECT_EQ(done_, 0);
  envoy_running_ = false;
  runtime.RunFor(1s);
  EXPECT_EQ(done_, 1);
}

TEST_F(EnvoyDrain, RestartedControllerTakesItBack) {
  health_check_failing_ = envoy_hangs_ = true;
  runtime.RunFor(1min);
  envoy_hangs_ = false;
  runtime.RunFor(2s);
  EXPECT_FALSE(health_check_failing_);
}

}  // namespace
}  // namespace scrim::tests
