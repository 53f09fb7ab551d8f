#pragma once

#include "base/http.h"
#include "io/tcp/listener.h"
#include "io/tcp/socket.h"

namespace scrim::io {

/// What the end of a client's input means while its request is being served.
enum class OnInputEnd {
  kAnswer,  // The client may have closed only its sending side.
  kCancel,  // The client has gone, so the handler's Future is dropped.
};

/// Serves HTTP/1.1 on a socket from which `first_bytes` were read. The handler must live until the
/// connection is closed.
std::shared_ptr<ServerConnection> MakeHttpConnection(Runtime& runtime,
                                                     std::unique_ptr<Socket> socket,
                                                     std::string first_bytes,
                                                     http::Handler& handler,
                                                     OnInputEnd on_input_end);

}  // namespace scrim::io
