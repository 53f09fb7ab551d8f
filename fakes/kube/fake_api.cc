#include "fakes/kube/fake_api.h"

#include "fakes/kube/reads.h"
#include "fakes/kube/statuses.h"
#include "fakes/runtime/wire.h"

namespace scrim::fakes {
namespace {

class WatchStream : Pinned {
 public:
  WatchStream(Runtime& runtime, ApiServer& server, kube::WatchRequest request,
              kube::WatchCallbacks callbacks)
      : runtime_(runtime),
        store_(server.store()),
        callbacks_(std::make_shared<kube::WatchCallbacks>(std::move(callbacks))),
        wire_(runtime) {
    timer_ = runtime.After(NetworkDelay(runtime), [this, &server, request = std::move(request)] {
      if (const auto opened = Open(server.kinds(), request); !opened) End(opened.error());
    });
  }

 private:
  tl::expected<void, kube::Status> Open(const Kinds& kinds, const kube::WatchRequest& request) {
    kind_ = kinds.Find(request.resource);
    if (kind_ == nullptr || kind_->aggregated) return NotServed(request.resource.Name());
    ASSIGN_OR_RETURN(filter_, Filter::Parse(request.ns, request.selectors));
    const auto from = static_cast<std::uint64_t>(ParseInt(request.resource_version).value_or(0));
    if (from == 0) {
      for (const auto& [key, object] : store_.All(request.resource))
        Offer({.kind = kind_, .key = key, .after = object});
    } else {
      if (!store_.Remembers(from)) return Expired();
      for (const Change& change : store_.Since(from, *kind_, filter_.name())) Offer(change);
    }
    const auto offer = [this](const Change& change) { Offer(change); };
    changes_ =
        filter_.name().empty() ? store_.OnChange(offer) : store_.OnChangeOf(filter_.name(), offer);
    BookmarkLater(runtime_.Now() + runtime_.Between(5min, 10min));
    return {};
  }

  void Offer(const Change& change) {
    if (change.kind != kind_) return;
    if (auto event = filter_.See(change)) Deliver(std::move(*event));
  }

  void BookmarkLater(Time end) {
    timer_ = runtime_.After(1min, [this, end] {
      auto object = std::make_shared<Json>();
      (*object)["metadata"]["resourceVersion"] = std::to_string(store_.revision());
      Deliver({kube::EventType::kBookmark, std::move(object)});
      runtime_.Now() < end ? BookmarkLater(end) : End(std::nullopt);
    });
  }

  // A callback may destroy this stream, so each delivery holds on to the callbacks.
  void Deliver(kube::WatchEvent event) {
    wire_.Send([callbacks = callbacks_, event = std::move(event)] { callbacks->on_event(event); });
  }

  void End(std::optional<kube::Status> status) {
    changes_ = {};
    wire_.Send([callbacks = callbacks_, status = std::move(status)] { callbacks->on_end(status); });
  }

  Runtime& runtime_;
  ObjectStore& store_;
  std::shared_ptr<kube::WatchCallbacks> callbacks_;
  const Kind* kind_ = nullptr;
  Filter filter_;
  Wire wire_;
  Handle changes_;
  Timer timer_;
};

}  // namespace

Handle FakeApi::Send(kube::Request request, ReplyCallback done) {
  auto callback = std::make_shared<ReplyCallback>(std::move(done));
  in_flight_.After(NetworkDelay(runtime_), [this, request = std::move(request),
                                            weak = std::weak_ptr(callback)] {
    in_flight_.After(NetworkDelay(runtime_),
                     [weak, reply = std::make_shared<kube::Reply>(server_.Serve(request, user_))] {
                       if (const auto waiting = weak.lock()) (*waiting)(std::move(*reply));
                     });
  });
  return Handle(std::move(callback));
}

Handle FakeApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  return Handle(
      std::make_shared<WatchStream>(runtime_, server_, std::move(request), std::move(callbacks)));
}

}  // namespace scrim::fakes
