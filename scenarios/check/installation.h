#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/controller/game_server_options.h"
#include "base/yaml/document.h"
#include "scenarios/check/deployments.h"

namespace scrim::scenarios {

/// What a dump shows of an installation of Agones.
struct AgonesInstallation {
  /// Its controller's settings, or the defaults if the dump lacks that Deployment.
  app::GameServerOptions options;
  bool has_controller = false;
  bool has_extensions = false;
  std::set<std::string> namespaces;           // Those with Agones objects or the sidecar's account.
  Json account_annotations = Json::object();  // Of the sidecar's ServiceAccounts, by namespace.
  std::set<std::string> pull_secrets;         // Of the same ServiceAccounts.
  DeploymentSettings controller;
  DeploymentSettings extensions;
  DeploymentSettings allocator;
  Json allocator_values = Json::object();     // Empty if there is no allocator service.
  Json host_network_values = Json::object();  // For apiserver, if extensions uses hostNetwork.
  std::size_t agones_object_count = 0;
  Strings unsupported;  // One line each, starting with the position in the dump.
  Strings notes;        // Lines of the same form that need no decision from the user.
};

/// Whether InspectInstallation reads this object.
bool ConcernsAgones(const Json& object);

Result<AgonesInstallation> InspectInstallation(const std::vector<Document>& dump);

}  // namespace scrim::scenarios
