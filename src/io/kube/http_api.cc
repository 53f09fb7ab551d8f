#include "io/kube/http_api.h"

#include "io/kube/shared_state.h"
#include "io/kube/wire_format.h"

namespace scrim::io {
namespace {

/// One request, from the rate limit to the reply. It lives on the loop.
class PendingRequest : public std::enable_shared_from_this<PendingRequest>, NonCopyable {
 public:
  PendingRequest(HttpApi::SharedState& shared, const kube::Request& request,
                 kube::Api::ReplyCallback done)
      : shared_(shared),
        resource_(request.resource),
        request_(ToHttp(request)),
        done_(std::move(done)) {}

  ~PendingRequest() {
    if (job_ != nullptr) job_->Cancel();
  }

  void Start() {
    // Each request advances the next send time by 1/rate. Idle time earns up to `burst` requests.
    const Time now = shared_.loop.Now();
    const Duration interval = Duration(1s) / shared_.limits.rate;
    if (!is_lease_request())
      shared_.next_send_time =
          std::max(shared_.next_send_time, now - interval * shared_.limits.burst) + interval;
    const Duration wait =
        is_lease_request() ? 0s : std::max<Duration>(shared_.next_send_time - now, 0s);
    if (deadline_ == Time()) deadline_ = now + wait + shared_.limits.request_timeout;
    if (wait <= 0s) return Submit();
    timer_ = shared_.loop.After(wait, [this] { Submit(); });
  }

 private:
  bool is_lease_request() const { return resource_.Is(kube::kLeases); }

  void Submit() {
    timer_ = shared_.loop.After(deadline_ - shared_.loop.Now(), [this] {
      job_->Cancel();
      shared_from_this()->Finish(tl::unexpected(shared_.TimeoutStatus()));
    });
    job_ = std::make_shared<ConnectionJob>([&shared = shared_, resource = resource_,
                                            request = request_,
                                            weak = weak_from_this()](ApiConnection& connection) {
      const Result<HttpReply> http = connection.RoundTrip(request);
      auto reply = std::make_shared<kube::Reply>(FromHttp(http, resource, shared.config.origin));
      return Task([weak, reply, retry_after = http ? http->retry_after : std::nullopt] {
        if (const auto self = weak.lock()) self->OnReply(std::move(*reply), retry_after);
      });
    });
    (is_lease_request() ? shared_.leases : shared_.requests).Add(job_);
  }

  void OnReply(kube::Reply reply, std::optional<Duration> retry_after) {
    job_ = nullptr;
    if (!done_) return;
    // A 429 or 503 had no effect. After any other failure, a write may have been committed.
    const bool had_no_effect = !reply && (reply.error().code == kube::Status::kTooManyRequests ||
                                          reply.error().code == 503);
    const Duration wait = std::max<Duration>(retry_after.value_or(0s), 100ms);
    if (!had_no_effect || !retry_after) return Finish(std::move(reply));
    if (const Time resume = shared_.loop.Now() + wait; resume >= deadline_) {
      // The caller would retry before Retry-After has passed, so all later requests are delayed.
      shared_.next_send_time = std::max(shared_.next_send_time, resume);
      return Finish(std::move(reply));
    }
    timer_ = shared_.loop.After(wait, [this] { Start(); });
  }

  void Finish(kube::Reply reply) {
    timer_ = {};
    const auto done = std::exchange(done_, nullptr);
    done(std::move(reply));
  }

  HttpApi::SharedState& shared_;
  kube::Resource resource_;
  HttpRequest request_;
  kube::Api::ReplyCallback done_;
  Time deadline_;
  std::shared_ptr<ConnectionJob> job_;
  Timer timer_;
};

}  // namespace

Result<std::unique_ptr<HttpApi>> HttpApi::Make(AsioLoop& loop, Files& files, ClusterConfig config,
                                               const HttpApiLimits& limits) {
  auto shared = std::make_unique<SharedState>(loop, files, std::move(config), limits);
  RETURN_IF_ERROR(shared->credentials.ReadFiles());
  return std::unique_ptr<HttpApi>(new HttpApi(std::move(shared)));
}

HttpApi::HttpApi(std::unique_ptr<SharedState> shared) : shared_(std::move(shared)) {}
HttpApi::~HttpApi() = default;

Handle HttpApi::Send(kube::Request request, ReplyCallback done) {
  auto pending = std::make_shared<PendingRequest>(*shared_, request, std::move(done));
  pending->Start();
  return Handle(std::move(pending));
}

}  // namespace scrim::io
