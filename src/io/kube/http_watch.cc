#include <semaphore>

#include "io/kube/client.h"
#include "io/kube/wire_format.h"

namespace scrim::io {
namespace {

constexpr std::size_t kMaxLineBytes = 32 << 20;

/// Events on their way to the loop. Past this the reader waits, and TCP holds the server back.
constexpr std::ptrdiff_t kMaxEventsPosted = 256;

/// The loop's side of a watch.
class OpenWatch : public std::enable_shared_from_this<OpenWatch>, Pinned {
 public:
  OpenWatch(HttpApi::Client& client, kube::WatchCallbacks callbacks)
      : client_(client), callbacks_(std::move(callbacks)) {}
  ~OpenWatch() { job_->Cancel(); }

  void Start(Job::Work work) {
    job_ = std::make_shared<Job>(std::move(work));
    client_.watches.Add(job_);
    GiveUpAfter(client_.limits.request_timeout);
  }

  void OnOpen() { GiveUpAfter(client_.limits.watch_timeout + client_.limits.watch_grace); }

  void OnEvent(const kube::WatchEvent& event) const {
    if (!ended_) callbacks_.on_event(event);
  }

  void End(const std::optional<kube::Status>& status, Duration delay) {
    if (std::exchange(ended_, true)) return;
    timer_ = client_.loop.After(delay,
                                [this, status] { shared_from_this()->callbacks_.on_end(status); });
  }

 private:
  void GiveUpAfter(Duration span) {
    if (ended_) return;
    timer_ = client_.loop.After(span, [this] {
      job_->Cancel();
      End(client_.Silence(), 0s);
    });
  }

  HttpApi::Client& client_;
  kube::WatchCallbacks callbacks_;
  std::shared_ptr<Job> job_;
  bool ended_ = false;
  Timer timer_;
};

/// The worker thread's side.
class WatchReader {
 public:
  WatchReader(HttpApi::Client& client, Connection& connection, std::weak_ptr<OpenWatch> watch)
      : client_(client), connection_(connection), watch_(std::move(watch)) {}

  Task Run(const kube::WatchRequest& request) {
    const Result<HttpReply> reply =
        connection_.Exchange(ToHttp(request, client_.limits.watch_timeout),
                             [this](std::string_view piece) { return Take(piece); });
    if (!failure_ && (!reply || reply->status != 200)) {
      const kube::Reply refusal = FromHttp(reply, request.resource, client_.config.origin);
      if (!refusal) failure_ = refusal.error();
    }
    const Duration delay = reply ? reply->retry_after.value_or(0s) : 0s;
    return OnLoop([failure = failure_, delay](OpenWatch& watch) { watch.End(failure, delay); });
  }

 private:
  bool Take(std::string_view piece) {
    if (!std::exchange(opened_, true))
      client_.loop.Post(OnLoop([](OpenWatch& watch) { watch.OnOpen(); }));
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
    while (!room_->try_acquire_for(50ms)) {
      if (connection_.aborted()) return false;
    }
    client_.loop.Post(OnLoop([room = room_, event = std::move(*event)](const OpenWatch& watch) {
      room->release();
      watch.OnEvent(event);
    }));
    return true;
  }

  Task OnLoop(std::function<void(OpenWatch&)> task) const {
    return [weak = watch_, task = std::move(task)] {
      if (const auto watch = weak.lock()) task(*watch);
    };
  }

  HttpApi::Client& client_;
  Connection& connection_;
  std::weak_ptr<OpenWatch> watch_;
  std::shared_ptr<std::counting_semaphore<>> room_ =
      std::make_shared<std::counting_semaphore<>>(kMaxEventsPosted);
  bool opened_ = false;
  std::string line_;
  std::optional<kube::Status> failure_;
};

}  // namespace

Handle HttpApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  auto watch = std::make_shared<OpenWatch>(*client_, std::move(callbacks));
  watch->Start([&client = *client_, request = std::move(request),
                weak = std::weak_ptr(watch)](Connection& connection) {
    return WatchReader(client, connection, weak).Run(request);
  });
  return Handle(std::move(watch));
}

}  // namespace scrim::io
