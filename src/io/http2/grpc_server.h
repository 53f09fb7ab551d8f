#pragma once

#include "base/ip_address.h"
#include "base/rpc.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// Serves gRPC over cleartext HTTP/2, on the loop and with no thread, until the Handle is dropped;
/// the handler must live that long. A connection has up to 1,024 calls at once, and their
/// unfinished messages take up to 8 MiB. io/tcp/listener.h has the rules for connections.
Result<Handle> ServeGrpc(AsioLoop& loop, const HostPort& address, rpc::Handler& handler);

}  // namespace scrim::io
