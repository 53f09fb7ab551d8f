#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "gateway/backend.h"
#include "gateway/settings.h"

namespace scrim::scenarios {

/// What the gateway makes of some files.
struct Rendering {
  gateway::Settings settings;
  std::map<kube::Key, gateway::Plan> plans;

  /// What was left out, and why; a line each.
  Strings notes;
};

/// Which settings the user left open, for the input to decide.
struct FromInput {
  bool namespaces = false;
  bool endpoints_source = false;
};

/// `paths` are files and folders; of two objects with one name, the later counts.
Result<Rendering> Render(Files& files, const Strings& paths, gateway::Settings settings,
                         FromInput from_input);

/// A row for each host, then the notes.
std::string AsTable(const Rendering& rendering);

/// The resources that Envoy would get, in proto JSON.
std::string AsJson(const Rendering& rendering);

/// The same as a static bootstrap for Envoy.
std::string AsBootstrap(const Rendering& rendering);

}  // namespace scrim::scenarios
