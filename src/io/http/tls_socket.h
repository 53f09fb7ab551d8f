#pragma once

#include <memory>

#include "base/runtime.h"
#include "base/tls.h"
#include "io/tcp/socket.h"

namespace scrim::io {

using SocketFactory = std::function<std::unique_ptr<Socket>(boost::asio::ip::tcp::socket)>;

/// Which protocols a handshake may name.
enum class Alpn { kNone, kHttp2AndHttp1 };

/// Makes the server's end of TLS 1.2 or later, with the value that `tls` has at the time. `tls`
/// must outlive the sockets.
///
/// With a CA, a client needs a certificate from it, and its connection ends if a later CA does not
/// vouch for it. Without one, any certificate or none is accepted, for the handler to judge.
Result<SocketFactory> MakeTlsSocketFactory(const Runtime& clock, const Tls& tls, Alpn alpn);

}  // namespace scrim::io
