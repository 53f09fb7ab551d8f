#pragma once

// The labels, annotations and names that Agones's objects have, and that ours must have too, so
// that either controller can take over from the other.
namespace scrim::model {

// On a GameServer.
inline constexpr const char* kFinalizer = "agones.dev/controller";
inline constexpr const char* kOldFinalizer = "agones.dev";
inline constexpr const char* kFleetLabel = "agones.dev/fleet";
inline constexpr const char* kSetLabel = "agones.dev/gameserverset";
inline constexpr const char* kDevAddressAnnotation = "agones.dev/dev-address";
inline constexpr const char* kErroredAtAnnotation = "agones.dev/errored-at";

/// When it was last allocated. Each allocation writes a new value, which tells it from the last.
inline constexpr const char* kLastAllocatedAnnotation = "agones.dev/last-allocated";

/// Ours: the tokens of its latest allocations in this match, and a label for each that had a key.
inline constexpr const char* kGrantsAnnotation = "scrim.dev/grants";
inline constexpr const char* kGrantLabelPrefix = "grant.scrim.dev/";
/// Ours: which batch of its sidecar's calls was written last. Games never see it.
inline constexpr const char* kBatchAnnotation = "scrim.dev/sdk-batch";
/// Ours: why the controller ended it, and what that says when a Fleet did.
inline constexpr const char* kEndedAnnotation = "scrim.dev/ended-because";
inline constexpr const char* kDismissed = "Its set no longer needs it";
inline constexpr const char* kNodeDown = "Its node is down";
/// Ours: the name of the port that gets a host name on the gateway.
inline constexpr const char* kGatewayPortAnnotation = "scrim.dev/gateway-port";

// On its Pod.
inline constexpr const char* kRoleLabel = "agones.dev/role";
inline constexpr const char* kGameServerRole = "gameserver";
inline constexpr const char* kGameServerLabel = "agones.dev/gameserver";
inline constexpr const char* kSafeToEvictLabel = "agones.dev/safe-to-evict";
inline constexpr const char* kContainerAnnotation = "agones.dev/container";
inline constexpr const char* kPassthroughAnnotation =
    "agones.dev/container-passthrough-port-assignment";
inline constexpr const char* kSafeToEvictAnnotation =
    "cluster-autoscaler.kubernetes.io/safe-to-evict";
inline constexpr const char* kSidecarContainer = "agones-gameserver-sidecar";
inline constexpr int kSidecarHealthPort = 8080;

// On both.
inline constexpr const char* kVersionAnnotation = "agones.dev/sdk-version";
inline constexpr const char* kReadyContainerAnnotation = "agones.dev/ready-container-id";

}  // namespace scrim::model
