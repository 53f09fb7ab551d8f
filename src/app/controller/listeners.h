#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/http.h"
#include "base/ip_address.h"
#include "base/tls.h"
#include "xds/sink.h"

namespace scrim::app {

/// Opens the ports of `scrim-controller`. A port is served until its Handle is dropped, and the
/// handler must live that long. Each call fails if it cannot listen on the address.
class Listeners : NonCopyable {
 public:
  using OnXdsStream = std::function<void(std::unique_ptr<xds::Sink>)>;

  virtual ~Listeners() = default;

  virtual Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) = 0;

  /// `tls` must outlive the Handle, and new connections use its current value.
  virtual Result<Handle> ServeHttps(const HostPort& address, const Tls& tls,
                                    http::Handler& handler) = 0;

  /// `address` is `IP:PORT` or `unix:PATH`. `tls` is copied. Dropping the Handle closes every
  /// connection.
  virtual Result<Handle> ServeXds(const std::string& address, const Tls& tls,
                                  OnXdsStream on_stream) = 0;
};

}  // namespace scrim::app
