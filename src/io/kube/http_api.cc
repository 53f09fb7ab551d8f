#include "io/kube/http_api.h"

#include "io/kube/client.h"
#include "io/kube/wire_format.h"

namespace scrim::io {
namespace {

/// One request, from the rate limit to the reply. It lives on the loop.
class Call : public std::enable_shared_from_this<Call>, Pinned {
 public:
  Call(HttpApi::Client& client, const kube::Request& request, kube::Api::ReplyCallback done)
      : client_(client),
        resource_(request.resource),
        request_(ToHttp(request)),
        done_(std::move(done)) {}

  ~Call() {
    if (job_ != nullptr) job_->Cancel();
  }

  void Start() {
    // Each request moves the next turn on by its share of a second; a pause saves up to a burst.
    const Time now = client_.loop.Now();
    const Duration share = Duration(1s) / client_.limits.rate;
    if (!of_lease())
      client_.next_turn = std::max(client_.next_turn, now - share * client_.limits.burst) + share;
    const Duration wait = of_lease() ? 0s : std::max<Duration>(client_.next_turn - now, 0s);
    if (deadline_ == Time()) deadline_ = now + wait + client_.limits.request_timeout;
    wait > 0s ? void(timer_ = client_.loop.After(wait, [this] { Submit(); })) : Submit();
  }

 private:
  bool of_lease() const { return resource_.Is(kube::kLeases); }

  void Submit() {
    timer_ = client_.loop.After(deadline_ - client_.loop.Now(), [this] {
      job_->Cancel();
      shared_from_this()->Finish(tl::unexpected(client_.Silence()));
    });
    job_ = std::make_shared<Job>([&client = client_, resource = resource_, request = request_,
                                  weak = weak_from_this()](Connection& connection) {
      const Result<HttpReply> http = connection.Exchange(request);
      auto reply = std::make_shared<kube::Reply>(FromHttp(http, resource, client.config.origin));
      return Task([weak, reply, retry_after = http ? http->retry_after : std::nullopt] {
        if (const auto self = weak.lock()) self->OnReply(std::move(*reply), retry_after);
      });
    });
    (of_lease() ? client_.leases : client_.requests).Add(job_);
  }

  void OnReply(kube::Reply reply, std::optional<Duration> retry_after) {
    job_ = nullptr;
    if (!done_) return;
    // A 429 or 503 has done nothing. After any other failure, a write may have been committed.
    const bool untouched = !reply && (reply.error().code == kube::Status::kTooManyRequests ||
                                      reply.error().code == 503);
    const Duration wait = std::max<Duration>(retry_after.value_or(0s), 100ms);
    if (!untouched || !retry_after) return Finish(std::move(reply));
    if (const Time resume = client_.loop.Now() + wait; resume >= deadline_) {
      // The caller will try again sooner than that, so every later request waits instead.
      client_.next_turn = std::max(client_.next_turn, resume);
      return Finish(std::move(reply));
    }
    timer_ = client_.loop.After(wait, [this] { Start(); });
  }

  void Finish(kube::Reply reply) {
    timer_ = {};
    std::exchange(done_, nullptr)(std::move(reply));
  }

  HttpApi::Client& client_;
  kube::Resource resource_;
  HttpRequest request_;
  kube::Api::ReplyCallback done_;
  Time deadline_;
  std::shared_ptr<Job> job_;
  Timer timer_;
};

}  // namespace

Result<std::unique_ptr<HttpApi>> HttpApi::Make(AsioLoop& loop, Files& files, ClusterConfig config,
                                               const HttpApiLimits& limits) {
  auto client = std::make_unique<Client>(loop, files, std::move(config), limits);
  RETURN_IF_ERROR(client->credentials.ReadFiles());
  return std::unique_ptr<HttpApi>(new HttpApi(std::move(client)));
}

HttpApi::HttpApi(std::unique_ptr<Client> client) : client_(std::move(client)) {}
HttpApi::~HttpApi() = default;

Handle HttpApi::Send(kube::Request request, ReplyCallback done) {
  auto call = std::make_shared<Call>(*client_, request, std::move(done));
  call->Start();
  return Handle(std::move(call));
}

}  // namespace scrim::io
