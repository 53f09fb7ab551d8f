#include "io/http2/grpc_server.h"

#include "io/http2/http2_connection.h"

namespace scrim::io {

Result<Handle> ServeGrpc(AsioLoop& loop, const HostPort& address, rpc::Handler& handler) {
  return Listen(loop, address, [&loop, &handler](boost::asio::ip::tcp::socket socket) {
    return MakeHttp2Connection(loop, std::make_unique<PlainSocket>(std::move(socket)), "", handler,
                               nullptr);
  });
}

}  // namespace scrim::io
