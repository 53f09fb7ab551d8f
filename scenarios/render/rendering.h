#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "gateway/backend.h"
#include "gateway/settings.h"

namespace scrim::scenarios {

/// The gateway's configuration for the manifests in some files.
struct GatewayRendering {
  gateway::GatewaySettings settings;
  std::map<kube::Key, gateway::ServicePlan> plans;

  /// One line for each thing that was left out, with the reason.
  Strings notes;
};

/// The settings that no flag gave, and that are therefore inferred from the manifests.
struct InferredSettings {
  bool namespaces = false;
  bool endpoints_source = false;
};

/// `paths` are files and folders. Of two objects with the same name, the later one is used.
Result<GatewayRendering> RenderGateway(Files& files, const Strings& paths,
                                       gateway::GatewaySettings settings,
                                       InferredSettings inferred);

/// A row for each host, then the notes.
std::string FormatAsTable(const GatewayRendering& rendering);

/// Whether FormatAsTable may have written the text.
bool IsTableOutput(std::string_view text);

/// The resources that Envoy would get, in proto JSON.
std::string FormatAsJson(const GatewayRendering& rendering);

/// The same resources as a static bootstrap for Envoy.
std::string FormatAsBootstrap(const GatewayRendering& rendering);

}  // namespace scrim::scenarios
