#include "fakes/kube/faulty_api.h"

#include "fakes/kube/statuses.h"
#include "fakes/runtime/ordered_channel.h"

namespace scrim::fakes {
namespace {

kube::Status Refused() { return {.message = "the connection was refused"}; }

class FaultyWatch : NonCopyable {
 public:
  FaultyWatch(Runtime& runtime, kube::Api& api, ApiFaults& faults, const std::string& user,
              const kube::WatchRequest& request, kube::WatchCallbacks callbacks)
      : runtime_(runtime),
        callbacks_(std::make_shared<kube::WatchCallbacks>(std::move(callbacks))),
        channel_(std::in_place, runtime) {
    if (faults.down > 0) {
      Cut(Refused());
      return;
    }
    const auto stalled = [&faults, user, resource = request.resource] {
      return faults.Stalls(resource, user);
    };
    channel_->SetPaused(stalled());
    const auto on_event = [this](const kube::WatchEvent& event) {
      channel_->Send([callbacks = callbacks_, event] { callbacks->on_event(event); });
    };
    const auto on_end = [this, stalled](const std::optional<kube::Status>& status) {
      if (stalled()) return Cut(status);
      channel_->Send([this, callbacks = callbacks_, status] {
        changes_ = {};
        drops_ = {};
        expiries_ = {};
        callbacks->on_end(status);
      });
    };
    watch_ = api.Watch(request, {on_event, on_end});
    changes_ = faults.changed.Subscribe([this, &faults, stalled] {
      faults.down > 0 ? Cut(Refused()) : channel_->SetPaused(stalled());
    });
    drops_ = faults.drop_watches.Subscribe([this] { Cut(std::nullopt); });
    expiries_ = faults.expire_watches.Subscribe([this] { Cut(Expired().value()); });
  }

 private:
  /// Events that are under way or held back are lost.
  void Cut(std::optional<kube::Status> status) {
    watch_ = {};
    changes_ = {};
    drops_ = {};
    expiries_ = {};
    channel_.emplace(runtime_);
    channel_->Send(
        [callbacks = callbacks_, status = std::move(status)] { callbacks->on_end(status); });
  }

  Runtime& runtime_;
  std::shared_ptr<kube::WatchCallbacks> callbacks_;
  std::optional<OrderedChannel> channel_;
  Handle watch_;
  Handle changes_;
  Handle drops_;
  Handle expiries_;
};

}  // namespace

Handle FaultyApi::Send(kube::Request request, ReplyCallback done) {
  if (faults_.down > 0 ||
      (request.resource.Is(kube::kLeases) &&
       ApiFaults::IsRaised(faults_.unreachable_leases, {user_, request.key.name}))) {
    return runtime_.After(NetworkDelay(runtime_),
                          [done = std::move(done)] { done(tl::unexpected(Refused())); });
  }
  if (faults_.losing_replies == 0 || !kube::IsWrite(request.verb))
    return api_.Send(std::move(request), std::move(done));
  return api_.Send(std::move(request), [done = std::move(done)](const kube::Reply& /*lost*/) {
    done(tl::unexpected(kube::Status{.message = "the connection closed before the reply"}));
  });
}

Handle FaultyApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  return Handle(
      std::make_shared<FaultyWatch>(runtime_, api_, faults_, user_, request, std::move(callbacks)));
}

}  // namespace scrim::fakes
