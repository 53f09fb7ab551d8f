#include "scenarios/local/admitting_api.h"

namespace scrim::scenarios {

using kube::Reply;
using kube::Verb;

Handle AdmittingApi::Send(kube::Request request, ReplyCallback done) {
  if (!kube::IsWrite(request.verb) || request.verb == Verb::kDelete || !request.subresource.empty())
    return api_.Send(std::move(request), std::move(done));
  if (request.verb != Verb::kCreate) return Change(std::move(request), std::move(done));
  const Reply admitted =
      admission_.Mutate(request.resource, request.body).and_then([&](const Json& object) {
        return admission_.Validate(request.resource, object, Json()).map([&object] {
          return object;
        });
      });
  if (!admitted) return runtime_.After(0s, [admitted, done = std::move(done)] { done(admitted); });
  request.body = *admitted;
  return api_.Send(std::move(request), std::move(done));
}

// A read gives the old object, and a dry run the new one.
Handle AdmittingApi::Change(kube::Request request, ReplyCallback done) {
  if (!fakes::Webhooks::ValidateUpdatesOf(request.resource))
    return api_.Send(std::move(request), std::move(done));
  auto pending = std::make_shared<Handle>();
  Handle* slot = pending.get();
  *slot =
      api_.Send({.resource = request.resource, .key = request.key}, [=, this](const Reply& old) {
        if (!old) return done(old);
        kube::Request trial = request;
        trial.dry_run = true;
        *slot = api_.Send(std::move(trial), [=, this](const Reply& changed) {
          if (!changed) return done(changed);
          if (const auto valid = admission_.Validate(request.resource, *changed, *old); !valid)
            return done(tl::unexpected(valid.error()));
          *slot = api_.Send(request, done);
        });
      });
  return Handle(std::move(pending));
}

}  // namespace scrim::scenarios
