#pragma once

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <memory>

#include "base/tls.h"
#include "io/tcp/socket.h"

namespace scrim::io {

/// A server's side of TLS 1.2 or later. It asks clients for a certificate, and takes any or none:
/// whose it must be is for the handler to judge.
Result<std::shared_ptr<boost::asio::ssl::context>> MakeServerContext(const Tls& tls);

/// Shakes hands before its first read.
class TlsSocket final
    : public StreamSocket<boost::asio::ssl::stream<boost::asio::ip::tcp::socket>> {
 public:
  using StreamSocket::StreamSocket;

  void Read(OnRead done) override;
  boost::asio::ip::tcp::socket& tcp() override { return stream().next_layer(); }
  const std::string* peer_chain() const override { return &peer_chain_; }

 private:
  bool shaken_ = false;
  std::string peer_chain_;
};

}  // namespace scrim::io
