#include "scenarios/engine/send_with_retries.h"

#include "base/backoff.h"

namespace scrim::scenarios {
namespace {

class RetryingCall : NonCopyable {
 public:
  RetryingCall(Runtime& runtime, kube::Api& api, kube::Request request,
               kube::Api::ReplyCallback done)
      : runtime_(runtime),
        api_(api),
        request_(std::move(request)),
        done_(std::move(done)),
        deadline_(runtime.Now() + 1min) {
    Send();
  }

 private:
  void Send() {
    pending_ = api_.Send(request_, [this](kube::Reply reply) {
      if (reply || !reply.error().IsTransient() || runtime_.Now() >= deadline_)
        return std::exchange(done_, nullptr)(std::move(reply));
      pending_ = runtime_.After(backoff_.Next(runtime_), [this] { Send(); });
    });
  }

  Runtime& runtime_;
  kube::Api& api_;
  kube::Request request_;
  kube::Api::ReplyCallback done_;
  Time deadline_;
  Backoff backoff_{100ms, 1s};
  Handle pending_;
};

}  // namespace

Handle SendWithRetries(Runtime& runtime, kube::Api& api, kube::Request request,
                       kube::Api::ReplyCallback done) {
  return Handle(std::make_shared<RetryingCall>(runtime, api, std::move(request), std::move(done)));
}

}  // namespace scrim::scenarios
