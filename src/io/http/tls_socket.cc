#include "io/http/tls_socket.h"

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

}  // namespace

Result<std::shared_ptr<ssl::context>> MakeServerContext(const Tls& tls) {
  try {
    auto context = std::make_shared<ssl::context>(ssl::context::tls_server);
    context->use_certificate_chain(boost::asio::buffer(tls.certificate));
    context->use_private_key(boost::asio::buffer(tls.key), ssl::context::pem);
    SSL_CTX* raw = context->native_handle();
    SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION);
    // The handshake still proves that the client holds the certificate's key.
    SSL_CTX_set_verify(raw, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
    // A resumed session would not bring the client's intermediate certificates again.
    SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(raw, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_num_tickets(raw, 0);
    return context;
  } catch (const boost::system::system_error& error) {
    return Fail("cannot serve with this certificate: {}", error.what());
  }
}

void TlsSocket::Read(OnRead done) {
  if (handshake_started_) return StreamSocket::Read(std::move(done));
  handshake_started_ = true;
  stream().async_handshake(ssl::stream_base::server,
                           [this, done = std::move(done)](const boost::system::error_code& error) {
                             if (error) return done({});
                             peer_chain_ = PeerChainOf(stream().native_handle());
                             StreamSocket::Read(done);
                           });
}

}  // namespace scrim::io
