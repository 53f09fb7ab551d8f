#include "fakes/kube/fake_api.h"

#include <algorithm>

#include "fakes/kube/reads.h"
#include "fakes/kube/statuses.h"
#include "fakes/runtime/ordered_channel.h"

namespace scrim::fakes {
namespace {

class WatchStream : NonCopyable {
 public:
  WatchStream(Runtime& runtime, ApiServer& server, kube::WatchRequest request,
              kube::WatchCallbacks callbacks)
      : runtime_(runtime),
        store_(server.store()),
        callbacks_(std::make_shared<kube::WatchCallbacks>(std::move(callbacks))),
        channel_(runtime) {
    timer_ = runtime.After(NetworkDelay(runtime), [this, &server, request = std::move(request)] {
      if (const auto opened = Open(server.kinds(), request); !opened) End(opened.error());
    });
  }

 private:
  tl::expected<void, kube::Status> Open(const Kinds& kinds, const kube::WatchRequest& request) {
    kind_ = kinds.Find(request.resource);
    if (kind_ == nullptr || kind_->aggregated) return NotServed(request.resource.Name());
    ASSIGN_OR_RETURN(filter_, ObjectFilter::Parse(request.ns, request.selectors));
    const auto from = static_cast<std::uint64_t>(ParseInt(request.resource_version).value_or(0));
    if (from == 0) {
      for (const auto& [key, object] : store_.All(request.resource))
        DeliverIfSelected({.kind = kind_, .key = key, .after = object});
    } else {
      if (!store_.HasChangesSince(from)) return Expired();
      for (const StoreChange& change : store_.ChangesSince(from, *kind_, filter_.name()))
        DeliverIfSelected(change);
    }
    changes_ = store_.OnChangeOf(kind_->resource, filter_.name(),
                                 [this](const StoreChange& change) { DeliverIfSelected(change); });
    BookmarkLater(runtime_.Now() + runtime_.Between(5min, 10min));
    return {};
  }

  void DeliverIfSelected(const StoreChange& change) {
    if (auto event = filter_.ToWatchEvent(change)) Deliver(std::move(*event));
  }

  void BookmarkLater(Time end) {
    timer_ = runtime_.After(1min, [this, end] {
      Json object = {{"metadata", {{"resourceVersion", std::to_string(store_.revision())}}}};
      Deliver({kube::EventType::kBookmark, std::move(object)});
      if (runtime_.Now() < end) return BookmarkLater(end);
      End(std::nullopt);
    });
  }

  // A callback may destroy this stream, so each delivery holds on to the callbacks.
  void Deliver(kube::WatchEvent event) {
    channel_.Send(
        [callbacks = callbacks_, event = std::move(event)] { callbacks->on_event(event); });
  }

  void End(std::optional<kube::Status> status) {
    changes_ = {};
    channel_.Send(
        [callbacks = callbacks_, status = std::move(status)] { callbacks->on_end(status); });
  }

  Runtime& runtime_;
  ObjectStore& store_;
  std::shared_ptr<kube::WatchCallbacks> callbacks_;
  const Kind* kind_ = nullptr;
  ObjectFilter filter_;
  OrderedChannel channel_;
  Handle changes_;
  Timer timer_;
};

}  // namespace

Handle FakeApi::Send(kube::Request request, ReplyCallback done) {
  auto callback = std::make_shared<ReplyCallback>(std::move(done));
  const auto call = in_flight_.emplace(in_flight_.end());
  call->request = std::move(request);
  call->done = callback;
  Time arrival = runtime_.Now() + NetworkDelay(runtime_);
  if (order_ == Order::kAsSent) arrival = std::max(arrival, last_arrival_ + 1ns);
  last_arrival_ = arrival;
  call->timer = runtime_.After(arrival - runtime_.Now(), [this, call] { Serve(call); });
  return Handle(std::move(callback));
}

void FakeApi::Serve(std::list<Call>::iterator call) {
  call->reply = server_.Serve(call->request, user_);
  call->timer = runtime_.After(NetworkDelay(runtime_), [this, call] {
    const std::shared_ptr<ReplyCallback> done = call->done.lock();
    kube::Reply reply = std::move(call->reply);
    in_flight_.erase(call);
    if (done != nullptr) (*done)(std::move(reply));
  });
}

Handle FakeApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  return Handle(
      std::make_shared<WatchStream>(runtime_, server_, std::move(request), std::move(callbacks)));
}

}  // namespace scrim::fakes
