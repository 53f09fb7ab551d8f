#include "io/http/tls_socket.h"

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <openssl/pem.h>

namespace scrim::io {
namespace {

namespace ssl = boost::asio::ssl;

std::string PeerChainOf(const SSL* connection) {
  X509* leaf = SSL_get0_peer_certificate(connection);
  if (leaf == nullptr) return "";
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(text.get(), leaf);
  const STACK_OF(X509)* rest = SSL_get_peer_cert_chain(connection);
  for (int i = 0; i < sk_X509_num(rest); ++i)
    PEM_write_bio_X509(text.get(), sk_X509_value(rest, i));
  char* bytes = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(text.get(), &bytes));
  return {bytes, size};
}

int SelectProtocol(SSL* /*connection*/, const unsigned char** chosen, unsigned char* chosen_size,
                   const unsigned char* offered, unsigned int offered_size, void* /*data*/) {
  static constexpr std::string_view kOurs = "\x02h2\x08http/1.1";
  const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size,
                                            reinterpret_cast<const unsigned char*>(kOurs.data()),
                                            kOurs.size(), offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

Result<std::shared_ptr<ssl::context>> MakeServerContext(const Tls& tls, Alpn alpn) {
  try {
    auto context = std::make_shared<ssl::context>(ssl::context::tls_server);
    context->use_certificate_chain(boost::asio::buffer(tls.certificate));
    context->use_private_key(boost::asio::buffer(tls.key), ssl::context::pem);
    SSL_CTX* raw = context->native_handle();
    SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION);
    if (alpn == Alpn::kHttp2AndHttp1) SSL_CTX_set_alpn_select_cb(raw, SelectProtocol, nullptr);
    if (tls.ca.empty()) {
      // The handshake still proves that the client holds the certificate's key.
      SSL_CTX_set_verify(raw, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
    } else {
      context->add_certificate_authority(boost::asio::buffer(tls.ca));
      // An intermediate authority, or the client's own certificate, may be the trusted one.
      X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(raw), X509_V_FLAG_PARTIAL_CHAIN);
      SSL_CTX_set_verify(raw, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
      // Or the clients' authorities would be sent as part of our own chain.
      SSL_CTX_set_mode(raw, SSL_MODE_NO_AUTO_CHAIN);
    }
    // A resumed session would not bring the client's intermediate certificates again.
    SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(raw, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_num_tickets(raw, 0);
    return context;
  } catch (const boost::system::system_error& error) {
    return Fail("cannot serve with this certificate: {}", error.what());
  }
}

/// Performs the TLS handshake before its first read.
class TlsSocket final : public StreamSocket<ssl::stream<boost::asio::ip::tcp::socket>> {
 public:
  /// `context` was made from `context_tls`.
  TlsSocket(boost::asio::ip::tcp::socket socket, ssl::context& context, const Tls& context_tls,
            const Tls& current_tls, const Runtime& clock)
      : StreamSocket(std::move(socket), context),
        current_tls_(current_tls),
        clock_(clock),
        verified_ca_(context_tls.ca) {}

  void Read(OnRead done) override {
    if (handshake_started_) return ReadFromTrustedPeer(std::move(done));
    handshake_started_ = true;
    stream().async_handshake(ssl::stream_base::server, [this, done = std::move(done)](
                                                           const boost::system::error_code& error) {
      if (error) return done({});
      peer_chain_ = PeerChainOf(stream().native_handle());
      ReadFromTrustedPeer(done);
    });
  }

  boost::asio::ip::tcp::socket& tcp() override { return stream().next_layer(); }
  const std::string* peer_chain() const override { return &peer_chain_; }

 private:
  void ReadFromTrustedPeer(OnRead done) {
    if (verified_ca_.empty()) return StreamSocket::Read(std::move(done));
    StreamSocket::Read([this, done = std::move(done)](std::string_view bytes) {
      done(tcp().is_open() && IsPeerStillTrusted() ? bytes : std::string_view());
    });
  }

  bool IsPeerStillTrusted() {
    if (verified_ca_ == current_tls_.ca) return true;
    if (!VerifyClient(peer_chain_, current_tls_.ca, clock_.Now())) return false;
    verified_ca_ = current_tls_.ca;
    return true;
  }

  const Tls& current_tls_;
  const Runtime& clock_;
  std::string verified_ca_;
  bool handshake_started_ = false;
  std::string peer_chain_;
};

}  // namespace

Result<SocketFactory> MakeTlsSocketFactory(const Runtime& clock, const Tls& tls, Alpn alpn) {
  ASSIGN_OR_RETURN(auto context, MakeServerContext(tls, alpn));
  return [&clock, &tls, alpn, context, context_tls = tls](
             boost::asio::ip::tcp::socket socket) mutable -> std::unique_ptr<Socket> {
    if (context_tls != tls) {
      if (const auto renewed = MakeServerContext(tls, alpn)) {
        context = *renewed;
        context_tls = tls;
      }
    }
    return std::make_unique<TlsSocket>(std::move(socket), *context, context_tls, tls, clock);
  };
}

}  // namespace scrim::io
