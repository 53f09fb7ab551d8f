#pragma once

#include <optional>

#include "fakes/kube/object_store.h"
#include "fakes/runtime/recent_set.h"
#include "model/game_pod.h"
#include "model/game_server.h"

// Questions about GameServers and their writes that several invariants ask.
namespace scrim::scenarios {

inline bool IsGatewayWrite(const fakes::StoreChange& change) {
  return change.user.starts_with("gateway/");
}

/// Includes the gateway's writes.
inline bool IsControllerWrite(const fakes::StoreChange& change) {
  return change.user.starts_with("controller/") || IsGatewayWrite(change);
}

/// Whether an allocator made the write. Other writes by `apiserver` are for v1alpha1 clients.
inline bool IsAllocationWrite(const fakes::StoreChange& change) {
  const auto last_allocated = [](const Json& server) -> const std::string& {
    return StringAt(server, {"metadata", "annotations", model::kLastAllocatedAnnotation});
  };
  return (change.user.starts_with("apiserver/") || change.user.starts_with("allocator/")) &&
         change.before != nullptr && change.after != nullptr &&
         !last_allocated(change.after).empty() &&
         last_allocated(change.before) != last_allocated(change.after);
}

/// The tokens of a server's latest allocations, oldest first. A reply carries its own token in
/// `scrim.dev/grant`.
inline Strings AllocationTokensOf(const Json& server) {
  const std::string& tokens =
      StringAt(server, {"metadata", "annotations", model::kAllocationTokensAnnotation});
  return tokens.empty() ? Strings() : Split(tokens, ',');
}

/// Whether an update of a Fleet or set leaves its decoded struct the same, except for status and
/// resourceVersion. This is much cheaper than TryDecode.
inline bool ChangesOnlyStatus(const fakes::StoreChange& change) {
  return change.Keeps({"metadata", "uid"}) && change.Keeps({"metadata", "labels"}) &&
         change.Keeps({"metadata", "ownerReferences"}) &&
         change.Keeps({"metadata", "deletionTimestamp"}) && change.Keeps({"spec"});
}

inline const std::string& StateOf(const Json& server) {
  return StringAt(server, {"status", "state"});
}

inline bool IsFinalState(const std::string& state) {
  return state == "Shutdown" || state == "Unhealthy" || state == "Error";
}

/// False for null.
inline bool IsAllocatedAndNotDeleting(const Json& server) {
  return StateOf(server) == "Allocated" && !kube::IsDeleting(server);
}

/// Whether a scale-down or rollout shuts the server down.
inline bool IsScaleDown(const fakes::StoreChange& change) {
  return StateOf(change.after) == "Shutdown" && StateOf(change.before) != "Shutdown" &&
         StringAt(change.after, {"metadata", "annotations", model::kEndReasonAnnotation}) ==
             model::kScaledDownReason;
}

/// Whether a set's server ends because of its game, its Pod or a refusal, and so must be replaced.
inline bool IsUnplannedEnd(const fakes::StoreChange& change) {
  return change.Is(model::kGameServers) && IsFinalState(StateOf(change.after)) &&
         !IsFinalState(StateOf(change.before)) && !IsScaleDown(change) &&
         !kube::OwnersOf(change.after).empty();
}

/// The Pod that the server controls.
inline std::shared_ptr<const model::GamePod> PodOf(const fakes::ObjectStore& store,
                                                   const kube::Meta& server) {
  auto pod = TryDecode(store.Find(kube::kPods, server.key), model::ReadGamePod);
  return pod && pod->owner_uid == server.uid ? pod : nullptr;
}

}  // namespace scrim::scenarios
