#include "io/shared_port/shared_port.h"

#include "io/http/http_connection.h"
#include "io/http/tls_socket.h"
#include "io/http2/http2_connection.h"

namespace scrim::io {
namespace {

/// Reads a client's first bytes, and hands the socket to a connection of the protocol they show.
class ProtocolDetector final : public ServerConnection,
                               public std::enable_shared_from_this<ProtocolDetector> {
 public:
  ProtocolDetector(Runtime& runtime, std::unique_ptr<Socket> socket, rpc::Handler& grpc,
                   http::Handler& rest, Signal<>& go_away)
      : ServerConnection(runtime),
        runtime_(runtime),
        socket_(std::move(socket)),
        grpc_(grpc),
        rest_(rest),
        go_away_signal_(go_away) {
    SetPhase(Phase::kWaitingForPeer);
  }

  void Start() override {
    socket_->Read([self = shared_from_this()](std::string_view bytes) { self->OnBytes(bytes); });
  }

  void Close() override {
    closed_ = true;
    if (socket_ != nullptr) socket_->Close();
  }

  void DropUnfinishedRequests() override { Close(); }

 private:
  static constexpr std::string_view kHttp2Method = "PRI ";

  void OnBytes(std::string_view bytes) {
    if (bytes.empty() || closed_) return Close();
    input_ += bytes;
    if (input_.size() < kHttp2Method.size()) return Start();
    const std::shared_ptr<ServerConnection> next =
        input_.starts_with(kHttp2Method)
            ? MakeHttp2Connection(runtime_, std::move(socket_), input_, grpc_, &rest_)
            : MakeHttpConnection(runtime_, std::move(socket_), input_, rest_, OnInputEnd::kCancel);
    next->GoAwayOn(go_away_signal_);
    HandOver(next);
  }

  Runtime& runtime_;
  std::unique_ptr<Socket> socket_;
  rpc::Handler& grpc_;
  http::Handler& rest_;
  Signal<>& go_away_signal_;
  std::string input_;
  bool closed_ = false;
};

std::unique_ptr<Socket> MakePlainSocket(boost::asio::ip::tcp::socket socket) {
  return std::make_unique<PlainSocket>(std::move(socket));
}

}  // namespace

Result<Handle> ServeGrpcAndRest(AsioLoop& loop, const HostPort& address, const Tls& tls,
                                rpc::Handler& grpc, http::Handler& rest, Signal<>& go_away) {
  SocketFactory make_socket = MakePlainSocket;
  if (!tls.certificate.empty()) {
    ASSIGN_OR_RETURN(make_socket, MakeTlsSocketFactory(loop, tls, Alpn::kHttp2AndHttp1));
  }
  return Listen(loop, address, [&, make_socket](boost::asio::ip::tcp::socket socket) {
    return std::make_shared<ProtocolDetector>(loop, make_socket(std::move(socket)), grpc, rest,
                                              go_away);
  });
}

}  // namespace scrim::io
