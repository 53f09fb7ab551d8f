#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/controller/game_server_options.h"
#include "base/yaml/document.h"

namespace scrim::scenarios {

/// What a dump shows of an installation of Agones.
struct Installation {
  /// Its controller's settings, or the defaults if the dump lacks that Deployment.
  app::GameServerOptions options;
  bool has_controller = false;
  std::set<std::string> namespaces;           // That hold games, or the sidecar's account.
  Json account_annotations = Json::object();  // By namespace.
  Json placement = Json::object();            // Of the controller's Pods, as the chart's values.
  std::size_t objects = 0;                    // Of Agones's kinds.
  Strings unsupported;                        // A line each, which starts with the place.
};

/// Whether Inspect has any use for the object.
bool ConcernsAgones(const Json& object);

Result<Installation> Inspect(const std::vector<Document>& dump);

/// The values that make the chart do as that installation does.
Json ChartValues(const Installation& installation);

}  // namespace scrim::scenarios
