#pragma once

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <memory>

#include "base/tls.h"
#include "io/tcp/socket.h"

namespace scrim::io {

/// A server context for TLS 1.2 or later. It requests a client certificate, but accepts any or
/// none: the handler decides which certificates to trust.
Result<std::shared_ptr<boost::asio::ssl::context>> MakeServerContext(const Tls& tls);

/// Performs the TLS handshake before its first read.
class TlsSocket final
    : public StreamSocket<boost::asio::ssl::stream<boost::asio::ip::tcp::socket>> {
 public:
  using StreamSocket::StreamSocket;

  void Read(OnRead done) override;
  boost::asio::ip::tcp::socket& tcp() override { return stream().next_layer(); }
  const std::string* peer_chain() const override { return &peer_chain_; }

 private:
  bool handshake_started_ = false;
  std::string peer_chain_;
};

}  // namespace scrim::io
