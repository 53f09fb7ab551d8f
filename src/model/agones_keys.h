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

/// When the server was last allocated. Each allocation writes a different value.
inline constexpr const char* kLastAllocatedAnnotation = "agones.dev/last-allocated";

/// Scrim only: the tokens of this match's latest allocations, and a label for each keyed one.
inline constexpr const char* kAllocationTokensAnnotation = "scrim.dev/grants";
inline constexpr const char* kAllocationTokenLabelPrefix = "grant.scrim.dev/";
/// Scrim only: the last batch of SDK calls that the sidecar wrote. Games never see it.
inline constexpr const char* kBatchAnnotation = "scrim.dev/sdk-batch";
/// Scrim only: why the controller ended the server, and the two reasons that a Fleet gives.
inline constexpr const char* kEndReasonAnnotation = "scrim.dev/ended-because";
inline constexpr const char* kScaledDownReason = "Its set no longer needs it";
inline constexpr const char* kNodeDownReason = "Its node is down";
/// Scrim only: the name of the port that gets a host name on the gateway.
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
