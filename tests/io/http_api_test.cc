#include "io/kube/http_api.h"

#include <httplib.h>

#include <filesystem>

#include "io/os/disk_files.h"
#include "io/os/file_descriptor.h"
#include "io/os/free_port.h"
#include "scenarios/local/blocking_call.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Counts the tasks that have ended. The server has one for each connection.
class CountingPool final : public httplib::ThreadPool {
 public:
  explicit CountingPool(std::atomic<int>& ended) : ThreadPool(32), ended_(ended) {}

  void enqueue(std::function<void()> task) override {
    ThreadPool::enqueue([this, task = std::move(task)] {
      task();
      ++ended_;
      ended_.notify_all();
    });
  }

 private:
  std::atomic<int>& ended_;
};

/// A server on loopback that misbehaves in ways that a real one cannot be asked to.
class HttpApiTest : public testing::Test {
 protected:
  using RequestHandler = std::function<void(const httplib::Request&, httplib::Response&)>;

  HttpApiTest() {
    std::filesystem::create_directories(folder_);
    const Tls tls = MakeTls("server");
    server_ = std::make_unique<httplib::SSLServer>(Write("cert", tls.certificate).c_str(),
                                                   Write("key", tls.key).c_str());
    server_->set_keep_alive_max_count(1000);
    server_->set_keep_alive_timeout(1);
    server_->set_tcp_nodelay(true);
    server_->new_task_queue = [this] { return new CountingPool(closed_connections_); };
    config_ = {.address = {"127.0.0.1", server_->bind_to_any_port("127.0.0.1")},
               .server_name = "server",
               .ca = {tls.ca},
               .origin = "the test"};
  }

  ~HttpApiTest() override {
    api_.reset();
    test_ended_ = true;
    test_ended_.notify_all();
    server_->stop();
    if (thread_.joinable()) thread_.join();
    std::filesystem::remove_all(folder_);
  }

  std::string Write(const std::string& name, const std::string& content) {
    Must(files_.Write(folder_ / name, content));
    return folder_ / name;
  }

  void Start(const RequestHandler& handler) {
    const auto record = [this, handler](const httplib::Request& request,
                                        httplib::Response& response) {
      {
        const std::lock_guard lock(mutex_);
        requests_.push_back(request);
      }
      handler(request, response);
    };
    server_->Get(".*", record).Delete(".*", record);
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
    api_ = Must(io::HttpApi::Make(loop_, files_, config_, limits_));
  }

  static void Succeed(const httplib::Request& /*request*/, httplib::Response& response) {
    response.body = "{}";
  }

  /// Sends the pieces, and then says nothing more but keeps the connection open.
  RequestHandler StreamThenHang(const Strings& pieces) {
    return [this, pieces](const httplib::Request& /*request*/, httplib::Response& response) {
      response.set_chunked_content_provider(
          "application/json", [this, pieces](std::size_t /*offset*/, httplib::DataSink& sink) {
            for (const std::string& piece : pieces) sink.write(piece.data(), piece.size());
            Hang();
            return false;
          });
    };
  }

  void KeepIdleConnectionsOpen() { server_->set_keep_alive_timeout(300); }
  void Hang() const { test_ended_.wait(false); }
  void AwaitClosedConnection() const { closed_connections_.wait(0); }

  kube::Reply Get() {
    return scenarios::CallAndWait(loop_, *api_, {.resource = kube::kNodes, .key = {.name = "n"}});
  }

  /// Returns the versions of a watch's events, then the code and message that it ends with.
  Strings WatchToTheEnd() {
    Strings seen;
    bool ended = false;
    const auto on_event = [&](const kube::WatchEvent& event) {
      seen.push_back(StringAt(event.object, {"metadata", "resourceVersion"}));
    };
    const auto on_end = [&](const std::optional<kube::Status>& status) {
      seen.push_back(status ? fmt::format("{} {}", status->code, status->message) : "end");
      ended = true;
    };
    const Handle watch =
        api_->Watch({.resource = kube::kNodes, .resource_version = "5"}, {on_event, on_end});
    while (!ended) loop_.RunOnce(Time::max());
    return seen;
  }

  std::vector<httplib::Request> Requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

  std::string LastToken() { return Requests().back().get_header_value("Authorization"); }

  /// Configures an exec plugin whose tokens are `t1`, `t2` and so on.
  void UsePlugin(const std::string& expiry) {
    const std::string script =
        R"(echo >>"$0"; printf '{"apiVersion":"v","status":{"token":"t%d"%s}}' $(wc -l <"$0") "$1")";
    config_.exec = {{{"sh", "-c", script, Write("runs", ""),
                      expiry.empty() ? "" : R"(,"expirationTimestamp":")" + expiry + "\""}},
                    "v"};
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("scrim-test-{}", getpid());
  io::DiskFiles files_;
  io::AsioLoop loop_;
  io::ClusterConfig config_;
  io::HttpApiLimits limits_;
  std::unique_ptr<io::HttpApi> api_;

 private:
  std::unique_ptr<httplib::SSLServer> server_;
  std::thread thread_;
  std::atomic<bool> test_ended_ = false;
  std::atomic<int> closed_connections_ = 0;
  std::mutex mutex_;
  std::vector<httplib::Request> requests_;
};

TEST_F(HttpApiTest, ConnectionLeavesItsOwnPortFreeToListenOn) {
  Start([](const httplib::Request& request, httplib::Response& response) {
    response.body = Dump({{"taken", io::IsPortTaken(request.remote_port)}});
  });
  // Another program's connection may share a port by chance, but not each of three.
  std::vector<Json> taken;
  for (int connection = 0; connection < 3; ++connection) {
    api_ = Must(io::HttpApi::Make(loop_, files_, config_, limits_));
    taken.push_back(At(Get().value(), {"taken"}));
  }
  EXPECT_THAT(taken, testing::Contains(Json(false)));
}

TEST_F(HttpApiTest, RequestsInTurnShareAConnection) {
  KeepIdleConnectionsOpen();
  Start(Succeed);
  std::set<int> ports;
  for (int i = 0; i < 20; ++i) {
    Must(Get());
    ports.insert(Requests().back().remote_port);
  }
  EXPECT_EQ(ports.size(), 1);
}

TEST_F(HttpApiTest, ConnectionThatTheServerClosedIsReplaced) {
  Start(Succeed);
  Must(Get());
  AwaitClosedConnection();
  EXPECT_EQ(ErrorOf(Get()), "(no error)");
}

TEST_F(HttpApiTest, WriteAfterTheServerClosedAnIdleConnectionIsSentOnce) {
  Start(Succeed);
  Must(Get());
  AwaitClosedConnection();
  Must(scenarios::CallAndWait(loop_, *api_, {kube::Verb::kDelete, kube::kNodes, {.name = "n"}}));
  EXPECT_EQ(Requests().size(), 2);
}

TEST_F(HttpApiTest, LeaseWaitsForNoOtherRequest) {
  limits_ = {.rate = 1, .burst = 20, .request_timeout = 1h};
  Start([this](const httplib::Request& request, httplib::Response& response) {
    if (request.path.ends_with("/leases/lock")) return Succeed(request, response);
    Hang();
  });
  std::vector<Handle> slow(1000);
  for (Handle& call : slow)
    call = api_->Send({.resource = kube::kNodes, .key = {.name = "n"}}, [](const auto&) {});
  Must(scenarios::CallAndWait(loop_, *api_, {.resource = kube::kLeases, .key = {"a", "lock"}}));
}

TEST_F(HttpApiTest, PathsAreEscapedAndADeleteNeverTakesACollection) {
  config_.path_prefix = "/k8s";
  Start(Succeed);
  Must(scenarios::CallAndWait(loop_, *api_,
                              {.verb = kube::Verb::kList,
                               .resource = kube::kLeases,
                               .key = {.ns = "a"},
                               .selectors = {"x in (1,2)"}}));
  EXPECT_EQ(
      Requests().back().target,
      "/k8s/apis/coordination.k8s.io/v1/namespaces/a/leases?labelSelector=x%20in%20%281%2C2%29");
  scenarios::CallAndWait(
      loop_, *api_,
      {.verb = kube::Verb::kDelete, .resource = kube::kNodes, .body = Json::object()});
  EXPECT_EQ(Requests().back().target, "/k8s/api/v1/nodes/%00");
}

TEST_F(HttpApiTest, ReplacedTokenFileIsUsedAndAFailedReadKeepsTheLast) {
  config_.token.path = Write("token", "one\n");
  limits_.file_period = 0s;
  Start(Succeed);
  Must(Get());
  EXPECT_EQ(LastToken(), "Bearer one");
  Write("token", "two");
  Must(Get());
  EXPECT_EQ(LastToken(), "Bearer two");
  std::filesystem::remove(config_.token.path);
  Must(Get());
  EXPECT_EQ(LastToken(), "Bearer two");
}

TEST_F(HttpApiTest, PluginRunsAgainOnceItsTokenHasExpired) {
  UsePlugin("2001-01-01T00:00:00Z");
  Start(Succeed);
  Must(Get());
  Must(Get());
  EXPECT_EQ(LastToken(), "Bearer t2");
}

TEST_F(HttpApiTest, PluginRunsAgainAfterA401AndOnlyThen) {
  UsePlugin("");
  Start([](const httplib::Request& request, httplib::Response& response) {
    response.status = request.get_header_value("Authorization") == "Bearer t1" ? 401 : 200;
    response.body = "{}";
  });
  for (int i = 0; i < 3; ++i) Must(Get());
  EXPECT_EQ(LastToken(), "Bearer t2");
  EXPECT_EQ(Requests().size(), 4);
}

TEST_F(HttpApiTest, MissingPluginIsReportedWithItsHint) {
  config_.exec = {{{"no-such-plugin"}}, "v", "install it first"};
  Start(Succeed);
  EXPECT_EQ(ErrorOf(Get()),
            "the exec plugin of the test: cannot run no-such-plugin: No such file or directory; "
            "install it first");
}

TEST_F(HttpApiTest, RetryAfterIsObeyed) {
  Start([this](const httplib::Request& request, httplib::Response& response) {
    Succeed(request, response);
    if (Requests().size() > 1) return;
    response.status = 429;
    response.set_header("Retry-After", "1");
  });
  const Time start = loop_.Now();
  Must(Get());
  EXPECT_GE(loop_.Now() - start, 1s);
  EXPECT_EQ(Requests().size(), 2);
}

TEST_F(HttpApiTest, RetryAfterPastTheDeadlineHoldsTheNextRequestBack) {
  limits_.request_timeout = 4900ms;
  Start([](const httplib::Request& /*request*/, httplib::Response& response) {
    response.status = 429;
    response.set_header("Retry-After", "5");
  });
  const Time start = loop_.Now();
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Get().error().code, 429);
  EXPECT_GE(loop_.Now() - start, 5s);
}

TEST_F(HttpApiTest, PluginThatHangsIsBlamed) {
  limits_.request_timeout = 500ms;
  config_.exec = {{{"sleep", "60"}}, "v"};
  Start(Succeed);
  EXPECT_EQ(ErrorOf(Get()), "the exec plugin of the test did not answer in time");
}

TEST_F(HttpApiTest, PluginGetsNoDescriptorOfOursAndIsNeverQuoted) {
  const io::FileDescriptor ours(dup2(STDERR_FILENO, 99));
  config_.exec = {
      {{"sh", "-c", R"(test ! -e /dev/fd/99 && echo '{"apiVersion":"v","status":"secret"}')"}},
      "v"};
  Start(Succeed);
  EXPECT_EQ(ErrorOf(Get()),
            "the exec plugin of the test: its output is not an ExecCredential in JSON");
}

TEST_F(HttpApiTest, RequestsPastTheBurstWaitTheirTurn) {
  limits_ = {.rate = 20, .burst = 2};
  Start(Succeed);
  const Time start = loop_.Now();
  for (int i = 0; i < 12; ++i) Must(Get());
  EXPECT_GE(loop_.Now() - start, 500ms);
}

TEST_F(HttpApiTest, ServerThatNeverAnswersIsGivenUpOn) {
  limits_.request_timeout = 200ms;
  Start([this](const httplib::Request& /*request*/, httplib::Response& /*response*/) { Hang(); });
  EXPECT_THAT(ErrorOf(Get()), HasSubstr("did not answer in time"));
  EXPECT_THAT(WatchToTheEnd(), ElementsAre(HasSubstr("did not answer in time")));
}

TEST_F(HttpApiTest, WatchThatGoesSilentAfterItsHeadersIsCut) {
  limits_.watch_timeout = 5s;
  limits_.watch_grace = 100ms;
  Start(StreamThenHang({R"({"type":"ADDED","object":{"metadata":{"resourceV)",
                        "ersion\":\"6\"}}}\n"
                        R"({"type":"BOOKMARK",)",
                        R"("object":{"metadata":{"resourceVersion":"7"},"spec":null}})"
                        "\n"}));
  EXPECT_THAT(WatchToTheEnd(), ElementsAre("6", "7", HasSubstr("did not answer in time")));
  EXPECT_EQ(Requests().back().target,
            "/api/v1/nodes?allowWatchBookmarks=true&resourceVersion=5&timeoutSeconds=5&watch=true");
}

TEST_F(HttpApiTest, GoneInsideTheStreamEndsTheWatch) {
  Start(StreamThenHang(
      {R"({"type":"ERROR","object":{"kind":"Status","code":410,"message":"too old"}})"
       "\n"}));
  EXPECT_THAT(WatchToTheEnd(), ElementsAre("410 too old"));
}

TEST_F(HttpApiTest, GoneAsAnHttpStatusLooksTheSame) {
  Start([](const httplib::Request& /*request*/, httplib::Response& response) {
    response.status = 410;
    response.body = R"({"kind":"Status","code":410,"message":"too old"})";
  });
  EXPECT_THAT(WatchToTheEnd(), ElementsAre("410 too old"));
}

TEST_F(HttpApiTest, DroppedWatchDeliversNothingMore) {
  Start(StreamThenHang(Strings(2000, R"({"type":"ADDED","object":{}})"
                                     "\n")));
  int events = 0;
  Handle watch;
  const auto on_event = [&](const kube::WatchEvent& /*event*/) {
    ++events;
    if (events == 1000) watch = {};
  };
  watch =
      api_->Watch({.resource = kube::kNodes}, {on_event, [](const auto& /*status*/) { FAIL(); }});
  while (watch) loop_.RunOnce(Time::max());
  // What the first watch had queued comes before the events of a second.
  int later_events = 0;
  watch = api_->Watch({.resource = kube::kNodes},
                      {[&](const kube::WatchEvent& /*event*/) { ++later_events; },
                       [](const auto& /*status*/) { FAIL(); }});
  while (later_events < 2000) loop_.RunOnce(Time::max());
  EXPECT_EQ(events, 1000);
}

}  // namespace
}  // namespace scrim::tests
