#include "fakes/kube/faulty_api.h"

#include "fakes/runtime/wire.h"

namespace scrim::fakes {
namespace {

kube::Status Refused() { return {.message = "the connection was refused"}; }

class FaultyWatch : Pinned {
 public:
  FaultyWatch(Runtime& runtime, kube::Api& api, ApiFaults& faults,
              const kube::WatchRequest& request, kube::WatchCallbacks callbacks)
      : runtime_(runtime),
        callbacks_(std::make_shared<kube::WatchCallbacks>(std::move(callbacks))),
        wire_(std::in_place, runtime) {
    if (faults.down > 0) {
      Cut(Refused());
      return;
    }
    wire_->SetPaused(faults.Stalls(request.resource));
    const auto on_event = [this](const kube::WatchEvent& event) {
      wire_->Send([callbacks = callbacks_, event] { callbacks->on_event(event); });
    };
    const auto on_end = [this, &faults,
                         resource = request.resource](const std::optional<kube::Status>& status) {
      if (faults.Stalls(resource)) return Cut(status);
      wire_->Send([this, callbacks = callbacks_, status] {
        changes_ = {};
        drops_ = {};
        callbacks->on_end(status);
      });
    };
    watch_ = api.Watch(request, {on_event, on_end});
    changes_ = faults.changed.Subscribe([this, &faults, resource = request.resource] {
      faults.down > 0 ? Cut(Refused()) : wire_->SetPaused(faults.Stalls(resource));
    });
    drops_ = faults.drop_watches.Subscribe([this] { Cut(std::nullopt); });
  }

 private:
  /// Events that are under way or held back are lost.
  void Cut(std::optional<kube::Status> status) {
    watch_ = {};
    changes_ = {};
    drops_ = {};
    wire_.emplace(runtime_);
    wire_->Send(
        [callbacks = callbacks_, status = std::move(status)] { callbacks->on_end(status); });
  }

  Runtime& runtime_;
  std::shared_ptr<kube::WatchCallbacks> callbacks_;
  std::optional<Wire> wire_;
  Handle watch_;
  Handle changes_;
  Handle drops_;
};

}  // namespace

Handle FaultyApi::Send(kube::Request request, ReplyCallback done) {
  if (faults_.down > 0) {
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
      std::make_shared<FaultyWatch>(runtime_, api_, faults_, request, std::move(callbacks)));
}

}  // namespace scrim::fakes
