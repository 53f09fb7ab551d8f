#pragma once

#include <string>
#include <string_view>

#include "base/ip_address.h"
#include "base/result.h"

namespace scrim::http {

/// An `http` or `https` URL. Its credentials, path and query may be secrets, so no message has
/// them.
struct Url {
  bool tls = false;
  HostPort server;
  std::string target = "/";  // The path and query, as they are sent.
  std::string credentials;   // `user:password`, or empty.

  /// Also fails for a host that CheckDestination refuses.
  static Result<Url> Parse(std::string_view text);

  /// Where a redirect from here leads. Fails as Parse does, and if it would give up TLS. The
  /// credentials are kept only for the same server.
  Result<Url> Redirect(std::string_view location) const;

  /// Such as `https://scaler.games.svc:8000`.
  std::string Origin() const { return (tls ? "https://" : "http://") + server.ToString(); }

  bool operator==(const Url&) const = default;
};

/// Fails for a link-local address, where clouds serve a machine's credentials. A name passes, and
/// its addresses must be checked once they are known.
Result<void> CheckDestination(std::string_view host);

}  // namespace scrim::http
