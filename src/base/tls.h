#pragma once

#include <string>
#include <string_view>

#include "base/duration.h"
#include "base/files.h"
#include "base/flags.h"

namespace scrim::inline base {

/// One side of TLS, in PEM. The certificate and key come together or not at all.
struct Tls {
  std::string certificate;
  std::string key;
  std::string ca;  // Verifies the other side.

  bool operator==(const Tls&) const = default;
};

/// Fails unless each part that is there parses, and the key belongs to the certificate.
Result<void> CheckTls(const Tls& tls);

/// The common name of the first certificate in `chain`, if one of the authorities in `ca` vouches
/// for it as a client's at that time. Both are PEM.
Result<std::string> VerifyClient(const std::string& chain, const std::string& ca, Time now);

/// Fails unless the text is base64.
Result<std::string> DecodeBase64(const std::string& text);
std::string EncodeBase64(std::string_view bytes);

/// The flags `--<name>-cert`, `--<name>-key` and `--<name>-ca`, which name PEM files.
struct TlsFiles {
  enum class Side { kClient, kServer };

  std::string name;
  Side side = Side::kServer;
  std::string certificate;
  std::string key;
  std::string ca;

  /// Without `ca_help` there is no flag for a CA.
  void AddTo(Flags& flags, const std::string& certificate_help, const std::string& ca_help);

  /// Reads and checks the files, with relative paths starting at `folder`.
  Result<Tls> Load(Files& files, std::string_view folder) const;
};

}  // namespace scrim::inline base
