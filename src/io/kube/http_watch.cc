#include <semaphore>

#include "io/kube/shared_state.h"
#include "io/kube/wire_format.h"

namespace scrim::io {
namespace {

constexpr std::size_t kMaxLineBytes = 32 << 20;

/// With this many events queued for the loop, the reader waits and TCP slows the server down.
constexpr std::ptrdiff_t kMaxEventsPosted = 256;

/// The loop's side of a watch.
class OpenWatch : public std::enable_shared_from_this<OpenWatch>, NonCopyable {
 public:
  OpenWatch(HttpApi::SharedState& shared, kube::WatchCallbacks callbacks)
      : shared_(shared), callbacks_(std::move(callbacks)) {}
  ~OpenWatch() { job_->Cancel(); }

  void Start(ConnectionJob::Work work) {
    job_ = std::make_shared<ConnectionJob>(std::move(work));
    shared_.watches.Add(job_);
    GiveUpAfter(shared_.limits.request_timeout);
  }

  void OnOpen() { GiveUpAfter(shared_.limits.watch_timeout + shared_.limits.watch_grace); }

  void OnEvent(const kube::WatchEvent& event) const {
    if (!ended_) callbacks_.on_event(event);
  }

  void End(const std::optional<kube::Status>& status, Duration delay) {
    if (ended_) return;
    ended_ = true;
    timer_ = shared_.loop.After(delay,
                                [this, status] { shared_from_this()->callbacks_.on_end(status); });
  }

 private:
  void GiveUpAfter(Duration timeout) {
    if (ended_) return;
    timer_ = shared_.loop.After(timeout, [this] {
      job_->Cancel();
      End(shared_.TimeoutStatus(), 0s);
    });
  }

  HttpApi::SharedState& shared_;
  kube::WatchCallbacks callbacks_;
  std::shared_ptr<ConnectionJob> job_;
  bool ended_ = false;
  Timer timer_;
};

/// The worker thread's side of a watch.
class WatchReader {
 public:
  WatchReader(HttpApi::SharedState& shared, ApiConnection& connection,
              std::weak_ptr<OpenWatch> watch)
      : shared_(shared), connection_(connection), watch_(std::move(watch)) {}

  Task Run(const kube::WatchRequest& request) {
    const Result<HttpReply> reply =
        connection_.RoundTrip(ToHttp(request, shared_.limits.watch_timeout),
                              [this](std::string_view piece) { return OnBodyPiece(piece); });
    if (!failure_ && (!reply || reply->status != 200)) {
      const kube::Reply refusal = FromHttp(reply, request.resource, shared_.config.origin);
      if (!refusal) failure_ = refusal.error();
    }
    const Duration delay = reply ? reply->retry_after.value_or(0s) : 0s;
    return BindToWatch(
        [failure = failure_, delay](OpenWatch& watch) { watch.End(failure, delay); });
  }

 private:
  bool OnBodyPiece(std::string_view piece) {
    if (!opened_) shared_.loop.Post(BindToWatch([](OpenWatch& watch) { watch.OnOpen(); }));
    opened_ = true;
    for (std::size_t end = piece.find('\n'); end != std::string_view::npos;
         end = piece.find('\n')) {
      line_ += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      if (!Trim(line_).empty() && !Deliver()) return false;
      line_.clear();
    }
    line_ += piece;
    return line_.size() <= kMaxLineBytes;
  }

  bool Deliver() {
    auto event = ParseWatchLine(line_);
    if (!event) {
      failure_ = event.error();
      return false;
    }
    while (!queue_slots_->try_acquire_for(50ms)) {
      if (connection_.aborted()) return false;
    }
    shared_.loop.Post(BindToWatch(
        [queue_slots = queue_slots_, event = std::move(*event)](const OpenWatch& watch) {
          queue_slots->release();
          watch.OnEvent(event);
        }));
    return true;
  }

  Task BindToWatch(std::function<void(OpenWatch&)> task) const {
    return [weak = watch_, task = std::move(task)] {
      if (const auto watch = weak.lock()) task(*watch);
    };
  }

  HttpApi::SharedState& shared_;
  ApiConnection& connection_;
  std::weak_ptr<OpenWatch> watch_;
  std::shared_ptr<std::counting_semaphore<>> queue_slots_ =
      std::make_shared<std::counting_semaphore<>>(kMaxEventsPosted);
  bool opened_ = false;
  std::string line_;
  std::optional<kube::Status> failure_;
};

}  // namespace

Handle HttpApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  auto watch = std::make_shared<OpenWatch>(*shared_, std::move(callbacks));
  watch->Start([&shared = *shared_, request = std::move(request),
                weak = std::weak_ptr(watch)](ApiConnection& connection) {
    return WatchReader(shared, connection, weak).Run(request);
  });
  return Handle(std::move(watch));
}

}  // namespace scrim::io
