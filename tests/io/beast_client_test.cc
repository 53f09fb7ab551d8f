#include "io/http_client/beast_client.h"

#include <httplib.h>

#include <filesystem>

#include "io/os/disk_files.h"
#include "io/os/secret.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// Answers by its path, on a port of 127.0.0.1.
class LoopbackWebhook {
 public:
  explicit LoopbackWebhook(const Tls& tls = {}) {
    if (tls.key.empty()) {
      server_ = std::make_unique<httplib::Server>();
    } else {
      const std::string pem = fmt::format("{}webhook-{}.pem", testing::TempDir(), getpid());
      Must(io::DiskFiles().Write(pem, tls.certificate + tls.key));
      server_ = std::make_unique<httplib::SSLServer>(pem.c_str(), pem.c_str());
      std::filesystem::remove(pem);
    }
    server_->Post(".*", std::bind_front(&LoopbackWebhook::Answer, this));
    server_->Get(".*", std::bind_front(&LoopbackWebhook::Answer, this));
    port = server_->bind_to_any_port("127.0.0.1");
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
  }

  ~LoopbackWebhook() {
    ended_ = true;
    ended_.notify_all();
    server_->stop();
    thread_.join();
  }

  int port = 0;
  std::atomic<bool> is_hanging = false;

 private:
  void Answer(const httplib::Request& request, httplib::Response& response) {
    if (request.path == "/hang") {
      is_hanging = true;
      ended_.wait(false);
    } else if (request.path == "/loop") {
      response.set_redirect("/loop", 307);
    } else if (request.path == "/moved") {
      response.set_redirect("echo", std::stoi(request.get_param_value("status")));
    } else if (request.path == "/large") {
      response.body.resize((http::Client::kMaxReplyKiB << 10) + 1, ' ');
    } else if (request.path == "/endless") {
      response.set_chunked_content_provider("text/plain", [](std::size_t, httplib::DataSink& sink) {
        return sink.write("12345678", 8);
      });
    } else {
      response.body =
          request.method + " " + request.body + request.get_header_value("Authorization");
    }
  }

  std::unique_ptr<httplib::Server> server_;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

class BeastClientTest : public testing::Test {
 protected:
  /// The body of the reply, or the error.
  std::string Post(const std::string& url, const std::string& ca = "") {
    std::optional<std::string> text;
    const Handle call = client_.Post({Must(http::Url::Parse(url)), "{}", ca})
                            .Await(loop_, [&text](const Result<http::Response>& reply) {
                              text = reply ? reply->body : reply.error().message;
                            });
    while (!text) loop_.RunOnce(Time::max());
    return *text;
  }

  std::string UrlOf(const char* path) const {
    return fmt::format("http://127.0.0.1:{}{}", webhook_.port, path);
  }

  static auto OpenFiles() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  }

  io::AsioLoop loop_;
  io::BeastClient client_{loop_};
  LoopbackWebhook webhook_;
};

TEST_F(BeastClientTest, ResolvesANameAndSendsTheUrlsCredentials) {
  EXPECT_EQ(Post(fmt::format("http://me:pass@localhost:{}/echo", webhook_.port)),
            "POST {}Basic bWU6cGFzcw==");
}

TEST_F(BeastClientTest, FollowsALimitedNumberOfRedirects) {
  EXPECT_EQ(Post(UrlOf("/moved?status=308")), "POST {}");
  EXPECT_EQ(Post(UrlOf("/moved?status=303")), "GET ");
  EXPECT_EQ(Post(UrlOf("/loop")), "redirected more than 10 times");
}

TEST_F(BeastClientTest, ReplyHasASizeLimit) {
  EXPECT_EQ(Post(UrlOf("/large")), "answered with more than 64 KiB");
  EXPECT_EQ(Post(UrlOf("/endless")), "answered with more than 64 KiB");
}

TEST_F(BeastClientTest, EachServerIsVerifiedByItsOwnBundleAndName) {
  const Tls one = Must(io::LoopbackCertificate());
  const Tls other = Must(io::LoopbackCertificate());
  const LoopbackWebhook first(one);
  const LoopbackWebhook second(other);
  const auto url = [](const char* host, int port) {
    return fmt::format("https://{}:{}", host, port);
  };
  const auto is_refused = testing::StartsWith("has a certificate that is not trusted");
  EXPECT_EQ(Post(url("127.0.0.1", first.port), one.certificate), "POST {}");
  EXPECT_EQ(Post(url("127.0.0.1", second.port), other.certificate), "POST {}");
  EXPECT_THAT(Post(url("127.0.0.1", second.port), one.certificate), is_refused);
  EXPECT_THAT(Post(url("127.0.0.1", first.port)), is_refused);
  EXPECT_THAT(Post(url("localhost", first.port), one.certificate), is_refused);
}

TEST_F(BeastClientTest, HangingCallDelaysNoOtherAndNoCallLeavesItsConnection) {
  Post(UrlOf("/echo"));
  const auto before = OpenFiles();
  Handle hanging =
      client_.Post({Must(http::Url::Parse(UrlOf("/hang"))), "{}"}).Await(loop_, [](const auto&) {
        ADD_FAILURE() << "it was answered";
      });
  while (!webhook_.is_hanging) loop_.RunFor(1ms);
  for (int i = 0; i < 50; ++i) ASSERT_EQ(Post(UrlOf("/echo")), "POST {}");
  hanging = {};
  // The server's end of the hanging call stays open, and it closes the others in its own time.
  for (const Time end = loop_.Now() + 1min; OpenFiles() > before + 1 && loop_.Now() < end;)
    loop_.RunFor(1ms);
  EXPECT_LE(OpenFiles(), before + 1);
}

}  // namespace
}  // namespace scrim::tests
