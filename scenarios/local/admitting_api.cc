#include "scenarios/local/admitting_api.h"

#include "model/game_server.h"

namespace scrim::scenarios {

using kube::Reply;
using kube::Verb;

Handle AdmittingApi::Send(kube::Request request, ReplyCallback done) {
  if (!kube::IsWrite(request.verb) || request.verb == Verb::kDelete || !request.subresource.empty())
    return api_.Send(std::move(request), std::move(done));
  if (request.verb != Verb::kCreate) return Change(std::move(request), std::move(done));
  const Reply admitted =
      admission_.Mutate(request.resource, request.body, Json()).and_then([&](const Json& object) {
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
  // Scrim's own writes are JSON patches, and keep the state.
  const bool may_drop_state =
      request.resource.Is(model::kGameServers) && request.verb != Verb::kJsonPatch;
  if (!may_drop_state && !fakes::Webhooks::ValidateUpdatesOf(request.resource))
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
          const Reply mutated = admission_.Mutate(request.resource, *changed, *old);
          if (!mutated) return done(mutated);
          const kube::Request update{Verb::kUpdate, request.resource, request.key, "", *mutated};
          *slot = api_.Send(*mutated == *changed ? request : update, done);
        });
      });
  return Handle(std::move(pending));
}

}  // namespace scrim::scenarios
