#pragma once

#include "base/http.h"
#include "base/ip_address.h"
#include "base/rpc.h"

namespace scrim::inline base {

/// Where a process listens. A port is served until its Handle is dropped, and the handler must live
/// that long. An empty host is every interface.
class Ports : NonCopyable {
 public:
  virtual ~Ports() = default;

  virtual Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) = 0;
  virtual Result<Handle> ServeGrpc(const HostPort& address, rpc::Handler& handler) = 0;
};

}  // namespace scrim::inline base
