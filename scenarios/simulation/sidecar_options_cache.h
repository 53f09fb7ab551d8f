#pragma once

#include <map>
#include <utility>

#include "app/sidecar/sidecar_options.h"

namespace scrim::scenarios {

/// Parses the command lines of sidecars. Building the parser is slow, so Pods that differ only in
/// their server's name and namespace share one parse.
class SidecarOptionsCache {
 public:
  /// The options have passed Check.
  Result<app::SidecarOptions> Parse(const Strings& arguments, const StringMap& environment);

 private:
  using CommandLine = std::pair<Strings, StringMap>;  // Without the server's two variables.

  struct Parsed {
    app::SidecarOptions options;
    bool has_name_flag = false;
    bool has_namespace_flag = false;
  };

  std::map<CommandLine, Parsed> parsed_;
};

}  // namespace scrim::scenarios
