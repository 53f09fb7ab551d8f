#pragma once

#include "base/http.h"
#include "base/rpc.h"
#include "io/tcp/listener.h"
#include "io/tcp/socket.h"

namespace scrim::io {

/// Serves HTTP/2 on a socket from which `first_bytes` were read. Requests without gRPC's content
/// type go to `rest`, if there is one. The handlers must live until the connection is closed.
std::shared_ptr<ServerConnection> MakeHttp2Connection(Runtime& runtime,
                                                      std::unique_ptr<Socket> socket,
                                                      std::string first_bytes, rpc::Handler& grpc,
                                                      http::Handler* rest);

}  // namespace scrim::io
