#include "allocation/allocation_storage.h"

#include "allocation/apply_allocation.h"
#include "allocation/schema.h"
#include "kube/violation.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {
namespace {

kube::Status OnlyCreateAllowed() {
  return {405, "MethodNotAllowed", "a GameServerAllocation can only be created"};
}

/// The GameServerAllocation that was posted, with its defaults and its status.
Json ResponseObject(Json object, const AllocationResult& result) {
  Json status = {{"gameServerName", ""}, {"source", ""}};
  if (result.server) {
    const model::GameServer& server = *result.server;
    status = model::StatusJson(server.status);
    status.erase("players");
    status.erase("reservedUntil");
    object["metadata"]["name"] = server.meta.key.name;
    status["gameServerName"] = server.meta.key.name;
    status["source"] = "local";
    status["metadata"] = {{"labels", server.labels}, {"annotations", server.annotations}};
    object["metadata"]["annotations"][kGrantAnnotation] = result.token;
  }
  status["state"] = NameOf(result.state);
  object["status"] = std::move(status);
  return object;
}

}  // namespace

apiserver::ServedResource AllocationStorage::served_resource() {
  return {.resource = kAllocations,
          .verbs = {"create"},
          .short_names = {"gsa"},
          .schema = AllocationSchema(),
          .storage = this};
}

Future<kube::Reply> AllocationStorage::Create(kube::Request request) {
  if (request.verb != kube::Verb::kCreate) return tl::unexpected(OnlyCreateAllowed());
  Json object = std::move(request.body);
  auto allocation = Decode(object, ReadAllocationRequest);
  if (!allocation) {
    const auto& [path, message, place, problem] = allocation.error();
    const auto type =
        place == "spec.scheduling" ? kube::CauseType::kNotSupported : kube::CauseType::kInvalid;
    return tl::unexpected(
        kube::InvalidObject(kAllocations, kube::KeyOf(object).name, {{place, problem, type}}));
  }
  allocation->ns = request.key.ns;
  allocation->dry_run = request.dry_run;
  object["metadata"]["namespace"] = allocation->ns;
  object["metadata"]["creationTimestamp"] = FormatTime(runtime_.Now());
  object["spec"]["scheduling"] = model::NameOf(allocation->scheduling);
  return allocator_.Allocate(std::move(*allocation))
      .Then<kube::Reply>(
          [object](const apiserver::ApiResult<AllocationResult>& result) -> kube::Reply {
            if (!result) return tl::unexpected(result.error());
            return ResponseObject(object, *result);
          });
}

Handle AllocationStorage::Watch(kube::WatchRequest /*request*/, kube::WatchCallbacks callbacks) {
  return runtime_.After(0s, [end = std::move(callbacks.on_end)] { end(OnlyCreateAllowed()); });
}

}  // namespace scrim::allocation
