#include "io/http/beast_server.h"

#include "io/http/http_connection.h"
#include "io/http/tls_socket.h"

namespace scrim::io {

Result<Handle> ServeHttp(AsioLoop& loop, const HostPort& address, http::Handler& handler) {
  return Listen(loop, address, [&loop, &handler](boost::asio::ip::tcp::socket socket) {
    return MakeHttpConnection(loop, std::make_unique<PlainSocket>(std::move(socket)), "", handler,
                              OnInputEnd::kAnswer);
  });
}

Result<Handle> ServeHttps(AsioLoop& loop, const HostPort& address, const Tls& tls,
                          http::Handler& handler) {
  ASSIGN_OR_RETURN(SocketFactory make_socket, MakeTlsSocketFactory(loop, tls, Alpn::kNone));
  return Listen(loop, address, [&loop, &handler, make_socket](boost::asio::ip::tcp::socket socket) {
    return MakeHttpConnection(loop, make_socket(std::move(socket)), "", handler,
                              OnInputEnd::kCancel);
  });
}

}  // namespace scrim::io
