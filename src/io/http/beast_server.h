#pragma once

#include "base/http.h"
#include "base/ip_address.h"
#include "base/result.h"
#include "base/tls.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// Serves HTTP/1.1 on the loop until the Handle is dropped; the handler must live that long. It
/// takes 16 KiB of headers and 1 MiB of body. io/tcp/listener.h has the rules for connections.
Result<Handle> ServeHttp(AsioLoop& loop, const HostPort& address, http::Handler& handler);

/// Like ServeHttp, over TLS, with 4 MiB of body and no WebSockets. `tls` must outlive the Handle,
/// and new connections use its current value. The handler's Future is dropped if the client goes.
Result<Handle> ServeHttps(AsioLoop& loop, const HostPort& address, const Tls& tls,
                          http::Handler& handler);

}  // namespace scrim::io
