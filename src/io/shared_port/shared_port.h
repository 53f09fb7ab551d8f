#pragma once

#include "base/http.h"
#include "base/ip_address.h"
#include "base/rpc.h"
#include "base/tls.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// Serves gRPC, and REST over HTTP/1.1 and HTTP/2, on one port until the Handle is dropped. It is
/// cleartext if `tls` has no certificate. `tls` and the handlers must outlive the Handle; new
/// connections use the current value of `tls`. A handler's Future is dropped if its client goes.
/// When `go_away` fires, the clients that are connected are asked to connect anew.
Result<Handle> ServeGrpcAndRest(AsioLoop& loop, const HostPort& address, const Tls& tls,
                                rpc::Handler& grpc, http::Handler& rest, Signal<>& go_away);

}  // namespace scrim::io
