#pragma once

// The values of kEndReasonAnnotation that blame the game. A Fleet judges a build by them.
namespace scrim::model {

inline constexpr const char* kPodFailedReason = "The Pod has failed";

/// Starts each reason that gives the game's exit code.
inline constexpr const char* kGameExitedReason = "The game has exited with";

/// Without a native sidecar, any exit has this reason, whatever its code.
inline constexpr const char* kGameRestartedReason = "The game has exited since it became Ready";

}  // namespace scrim::model
