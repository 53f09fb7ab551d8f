#include "io/http_client/http_exchange.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/flags.h"
#include "base/tls.h"

namespace scrim::io {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t kMaxClientReplyBytes = http::Client::kMaxReplyKiB << 10;

std::string RequestText(const http::JsonPost& post) {
  const http::Url& url = post.url;
  std::string host = url.server.ToString();
  if (url.server.port == (url.tls ? 443 : 80)) host.resize(host.rfind(':'));
  std::string text =
      fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: scrim/{}\r\nConnection: close\r\n",
                  post.body.empty() ? "GET" : "POST", url.target, host, Version());
  if (!url.credentials.empty())
    text += fmt::format("Authorization: Basic {}\r\n", EncodeBase64(url.credentials));
  if (!post.body.empty())
    text +=
        fmt::format("Content-Type: application/json\r\nContent-Length: {}\r\n", post.body.size());
  return text + "\r\n" + post.body;
}

/// Its pending operation keeps it alive, also after Close.
class ClientConnection : public std::enable_shared_from_this<ClientConnection> {
 public:
  using Done = Future<Result<ExchangeReply>>::Callback;

  ClientConnection(asio::io_context& context, const http::JsonPost& post,
                   std::shared_ptr<asio::ssl::context> tls, Done done)
      : socket_(context),
        tls_context_(std::move(tls)),
        request_(RequestText(post)),
        done_(std::move(done)) {
    if (tls_context_ == nullptr) return;
    SSL* ssl = tls_.emplace(socket_, *tls_context_).native_handle();
    const char* host = post.url.server.host.c_str();
    // As with Go's clients, any certificate of the bundle may be the trusted one.
    X509_VERIFY_PARAM_set_flags(SSL_get0_param(ssl), X509_V_FLAG_PARTIAL_CHAIN);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) == 1) return;
    X509_VERIFY_PARAM_set1_host(SSL_get0_param(ssl), host, 0);
    SSL_set_tlsext_host_name(ssl, host);
  }

  void Connect(const std::vector<tcp::endpoint>& endpoints) {
    asio::async_connect(socket_, endpoints,
                        [self = shared_from_this()](error_code error, const tcp::endpoint&) {
                          self->OnConnected(error);
                        });
  }

  void Close() {
    done_ = nullptr;
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  void OnConnected(error_code error) {
    if (error || !done_) return Finish(Fail("cannot be reached: {}", error.message()));
    socket_.set_option(tcp::no_delay(true), error);
    if (!tls_) return Write(socket_);
    tls_->async_handshake(asio::ssl::stream_base::client, [self = shared_from_this(),
                                                           &stream = *tls_](error_code error) {
      if (!error) return self->Write(stream);
      self->FailHandshake(SSL_get_verify_result(stream.native_handle()), error);
    });
  }

  void FailHandshake(std::int64_t verdict, error_code error) {
    if (verdict == X509_V_OK) return Finish(Fail("failed the TLS handshake: {}", error.message()));
    Finish(
        Fail("has a certificate that is not trusted: {}", X509_verify_cert_error_string(verdict)));
  }

  template <typename Stream>
  void Write(Stream& stream) {
    asio::async_write(stream, asio::buffer(request_),
                      [self = shared_from_this(), &stream](error_code error, std::size_t) {
                        if (!error) return self->Read(stream);
                        self->Finish(Fail("did not take the request: {}", error.message()));
                      });
  }

  template <typename Stream>
  void Read(Stream& stream) {
    parser_.emplace().body_limit(kMaxClientReplyBytes);
    parser_->header_limit(kMaxClientReplyBytes);
    beast::http::async_read(
        stream, buffer_, *parser_,
        [self = shared_from_this(), &stream, &parser = *parser_](error_code error, std::size_t) {
          const bool is_interim = !error && parser.get().result_int() < 200;
          if (is_interim) return self->Read(stream);
          self->Finish(ReplyOf(parser, error));
        });
  }

  using Parser = beast::http::response_parser<beast::http::string_body>;

  static Result<ExchangeReply> ReplyOf(Parser& parser, error_code error) {
    using enum beast::http::error;
    // Many servers end a body that has no length by closing the socket, without TLS's own notice.
    const bool ended =
        error == asio::ssl::error::stream_truncated && parser.is_header_done() && parser.need_eof();
    auto& message = parser.get();
    if (error == body_limit || error == header_limit || error == buffer_overflow ||
        message.body().size() > kMaxClientReplyBytes)
      return Fail("answered with more than {} KiB", http::Client::kMaxReplyKiB);
    if (error && !ended) return Fail("sent no whole HTTP reply: {}", error.message());
    return ExchangeReply{{static_cast<int>(message.result_int()), std::move(message.body())},
                         std::string(message[beast::http::field::location])};
  }

  void Finish(Result<ExchangeReply> result) {
    const Done done = done_;
    Close();
    if (done) done(std::move(result));
  }

  tcp::socket socket_;
  std::shared_ptr<asio::ssl::context> tls_context_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  std::string request_;
  beast::flat_buffer buffer_{2 * kMaxClientReplyBytes};
  std::optional<Parser> parser_;
  Done done_;
};

}  // namespace

Future<Result<ExchangeReply>> Exchange(AsioLoop& loop, const http::JsonPost& post,
                                       const Strings& addresses,
                                       std::shared_ptr<asio::ssl::context> tls) {
  std::vector<tcp::endpoint> endpoints;
  for (const std::string& text : addresses) {
    error_code error;
    const asio::ip::address address = asio::ip::make_address(text, error);
    if (!error) endpoints.emplace_back(address, post.url.server.port);
  }
  return Future<Result<ExchangeReply>>::From([&](const auto& done) {
    const auto connection = std::make_shared<ClientConnection>(loop.context(), post, tls, done);
    connection->Connect(endpoints);
    std::shared_ptr<void> closer(connection.get(), [connection](void*) { connection->Close(); });
    return Handle(std::move(closer));
  });
}

}  // namespace scrim::io
