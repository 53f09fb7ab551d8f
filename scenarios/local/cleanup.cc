#include "scenarios/local/cleanup.h"

#include "kube/meta.h"
#include "scenarios/local/blocking_call.h"

namespace scrim::scenarios {
namespace {

using kube::Verb;

/// Returns how many objects there were, or 1 if the list failed.
std::size_t DeleteAll(EventLoop& loop, kube::Api& api, const kube::Resource& resource,
                      bool has_controller_manager, std::string& last_problem) {
  const auto call = [&](kube::Request request) {
    kube::Reply reply = CallAndWait(loop, api, std::move(request));
    if (!reply && reply.error().code != kube::Status::kNotFound)
      last_problem = reply.error().message;
    return reply;
  };
  const kube::Reply list = call({.verb = Verb::kList, .resource = resource});
  if (!list) return list.error().code == kube::Status::kNotFound ? 0 : 1;
  const Json& items = At(*list, {"items"});
  for (const Json& object : items.elements()) {
    const kube::Key key = kube::KeyOf(object);
    last_problem = fmt::format("{} {} is still there", resource.kind, key.ToString());
    if (!At(object, {"metadata", "finalizers"}).empty())
      call({Verb::kMergePatch, resource, key, "", {{"metadata", {{"finalizers", nullptr}}}}});
    if (!resource.Is(kube::kNamespaces) || !kube::IsDeleting(object)) {
      call({Verb::kDelete,
            resource,
            key,
            "",
            {{"gracePeriodSeconds", 0}, {"propagationPolicy", "Background"}}});
    } else if (!has_controller_manager) {
      call({Verb::kUpdate, resource, key, "finalize", kube::NewObject(resource, key)});
    }
  }
  return items.size();
}

}  // namespace

Result<void> DeleteRunObjects(EventLoop& loop, RunScopedApi& api, bool has_controller_manager) {
  while (api.has_pending_creates()) loop.RunOnce(Time::max());
  std::map<std::string, kube::Resource> resources = api.created_resources();
  // The objects that Kubernetes derives from a run's objects also have the run's label.
  for (const kube::Resource& derived :
       {kube::kPods, kube::kEndpoints, kube::kEndpointSlices,
        kube::Resource{"apps", "v1", "replicasets", "ReplicaSet"}}) {
    resources[derived.Name()] = derived;
  }
  resources.erase(kube::kNamespaces.Name());
  std::string last_problem;
  for (const Time deadline = loop.Now() + 2min; loop.Now() < deadline; loop.RunFor(50ms)) {
    std::size_t left = 0;
    for (const auto& [name, resource] : resources)
      left += DeleteAll(loop, api, resource, has_controller_manager, last_problem);
    if (left == 0 &&
        DeleteAll(loop, api, kube::kNamespaces, has_controller_manager, last_problem) == 0)
      return {};
  }
  return Fail("cannot remove all that the run made, which has the label {}: {}",
              RunScopedApi::kRunLabel, last_problem);
}

}  // namespace scrim::scenarios
