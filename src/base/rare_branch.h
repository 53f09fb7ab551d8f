#pragma once

#include <array>
#include <string_view>

namespace scrim::inline base {

/// Branches that only a race or a fault leads into. The code marks them with Log::Reach, and
/// `scrim fuzz` names those that no seed has reached.
enum class RareBranch {
  kWatchExpired,
  kDeleteMissed,
  kObjectReplaced,
  kLeadLost,
  kStaleCacheOverruled,
  kPodAlreadyCreated,
  kPodNameTaken,
  kStaleCreationStopped,
  kFleetWatchBehind,
  kCreationInDoubt,
  kCreationRefused,
  kFleetWriteRaced,
  kAllocationRaced,
  kGrantFoundOnReadBack,
  kGrantFoundByKey,
  kClaimWithdrawn,
  kServerPassedOver,
  kSidecarWriteRaced,
  kSidecarStateOvertaken,
  kJournalReplayed,
  kXdsRoutesResumed,
  kXdsRemovalHeldBack,
  kXdsAssignmentStoodIn,
};

/// In the enum's order.
inline constexpr auto kRareBranchNames = std::to_array<std::string_view>({
    "a watch expires",
    "a list shows a deletion that the watch missed",
    "an object is replaced by another of its name, unseen",
    "a leader loses its Lease",
    "a fresh read overrules the cache before a server is ended",
    "a Pod turns out to be made already",
    "an earlier Pod still has a server's name",
    "a fresh read stops the making of a Pod",
    "a Fleet waits for its own writes to be watched",
    "a Fleet cannot tell whether a creation went through",
    "a Fleet's creation is refused",
    "a Fleet's write loses a race",
    "an allocation loses a race",
    "an allocation finds that its lost write went through",
    "an allocation is found again by its key",
    "a key's second claim is withdrawn",
    "an allocation passes over a server that the API refuses to change",
    "a sidecar's write loses a race",
    "a game's change of state is overtaken",
    "a restarted sidecar finds calls in its journal",
    "an xDS client resumes with routes",
    "a cluster's removal waits for its routes",
    "a deleted cluster gets a stand-in assignment",
});

constexpr std::string_view NameOf(RareBranch branch) {
  return kRareBranchNames[static_cast<std::size_t>(branch)];
}

}  // namespace scrim::inline base
