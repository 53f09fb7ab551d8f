#pragma once

#include <string>

#include "base/files.h"
#include "base/flags.h"
#include "gateway/settings.h"

namespace scrim::app {

/// The gateway's flags, which `scrim-controller`, `scrim render` and scenarios share.
struct GatewayOptions {
  gateway::GatewaySettings settings;  // Without the whitelist and certificates.
  std::string whitelist_file;
  TlsFiles upstream{"upstream", TlsFiles::Side::kClient};
  TlsFiles internal{"internal"};
  TlsFiles external{"external"};

  /// Where relative paths start; empty for the working directory.
  std::string folder;

  void AddTo(Flags& flags);

  /// Reads the files. Fails with every problem, one a line.
  Result<gateway::GatewaySettings> Load(Files& files) const;
  Result<gateway::Certificates> LoadCertificates(Files& files) const;
};

}  // namespace scrim::app
