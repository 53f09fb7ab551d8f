#include "scenarios/local/client_side_admission_api.h"

#include "model/game_server.h"

namespace scrim::scenarios {

using kube::Reply;
using kube::Verb;

Handle ClientSideAdmissionApi::Send(kube::Request request, ReplyCallback done) {
  if (!kube::IsWrite(request.verb) || request.verb == Verb::kDelete || !request.subresource.empty())
    return api_.Send(std::move(request), std::move(done));
  Future<Reply> write =
      request.verb == Verb::kCreate ? Create(std::move(request)) : Update(request);
  return std::move(write).Await(runtime_, std::move(done));
}

Future<Reply> ClientSideAdmissionApi::Create(kube::Request request) {
  ASSIGN_OR_RETURN(request.body, admission_.Mutate(request.resource, request.body, Json()));
  RETURN_IF_ERROR(admission_.Validate(request.resource, request.body, Json()));
  return kube::Call(api_, std::move(request));
}

// The webhooks need both objects: a read gives the old one, and a dry run the new one.
Future<Reply> ClientSideAdmissionApi::Update(const kube::Request& request) {
  // Scrim's own writes are JSON patches that are not strict, and keep the state.
  const bool may_drop_state = request.resource.Is(model::kGameServers) &&
                              (request.verb != Verb::kJsonPatch || request.strict);
  if (!may_drop_state && !fakes::Webhooks::ValidateUpdatesOf(request.resource))
    return kube::Call(api_, request);
  const auto try_and_admit = [this, request](const Reply& old) -> Future<Reply> {
    if (!old) return old;
    kube::Request dry_run = request;
    dry_run.dry_run = true;
    return kube::Call(api_, std::move(dry_run)).Then<Reply>([=, this](const Reply& changed) {
      return changed ? AdmitUpdate(request, *old, *changed) : changed;
    });
  };
  return kube::Call(api_, {.resource = request.resource, .key = request.key})
      .Then<Reply>(try_and_admit);
}

Future<Reply> ClientSideAdmissionApi::AdmitUpdate(const kube::Request& request, const Json& old,
                                                  const Json& changed) {
  RETURN_IF_ERROR(admission_.Validate(request.resource, changed, old));
  ASSIGN_OR_RETURN(const Json mutated, admission_.Mutate(request.resource, changed, old));
  const kube::Request update{Verb::kUpdate, request.resource, request.key, "", mutated};
  return kube::Call(api_, mutated == changed ? request : update);
}

}  // namespace scrim::scenarios
