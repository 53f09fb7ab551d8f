#pragma once

#include "scenarios/render/rendering.h"

namespace scrim::scenarios {

/// Renders the manifests at a path with the same flags as the new ones.
using RenderManifests = std::function<Result<GatewayRendering>(const std::string& path)>;

/// A line for each host, cluster, endpoint and listener that differs between `old_path` and
/// `rendering`. At the path is what `scrim render` has printed in any format, or else manifests.
Result<Strings> DiffRendering(Files& files, const std::string& old_path,
                              const GatewayRendering& rendering, const RenderManifests& render);

}  // namespace scrim::scenarios
