#pragma once

#include <optional>

#include "fakes/kube/object_store.h"
#include "model/game_pod.h"
#include "model/game_server.h"

// What the invariants on GameServers share.
namespace scrim::scenarios {

inline bool ByController(const fakes::Change& change) {
  return change.user.starts_with("controller/");
}

/// Whether an allocator wrote it. What else `apiserver` writes comes from users of the view.
inline bool IsGrant(const fakes::Change& change) {
  const auto stamp = [](const kube::ObjectPtr& server) -> const std::string& {
    return StringAt(*server, {"metadata", "annotations", model::kLastAllocatedAnnotation});
  };
  return change.user.starts_with("apiserver/") && change.before != nullptr &&
         change.after != nullptr && !stamp(change.after).empty() &&
         stamp(change.before) != stamp(change.after);
}

/// How many deleted servers an invariant remembers, for what may still be under way about them.
inline constexpr std::size_t kRemembered = 2000;

/// The object as a struct; nothing if there is none, or it cannot be read.
template <typename T>
std::optional<T> Typed(const kube::ObjectPtr& object, T (*read)(const Field&)) {
  if (object == nullptr) return std::nullopt;
  auto typed = Decode(*object, read);
  return typed ? std::optional(std::move(*typed)) : std::nullopt;
}

inline const std::string& StateOf(const kube::ObjectPtr& server) {
  static const Json kNone;
  return StringAt(server != nullptr ? *server : kNone, {"status", "state"});
}

/// The Pod that the server controls.
inline std::optional<model::GamePod> PodOf(const fakes::ObjectStore& store,
                                           const kube::Meta& server) {
  auto pod = Typed(store.Find(kube::kPods, server.key), model::ReadGamePod);
  return pod && pod->owner_uid == server.uid ? pod : std::nullopt;
}

}  // namespace scrim::scenarios
