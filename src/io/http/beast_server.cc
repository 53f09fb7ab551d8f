#include "io/http/beast_server.h"

#include <boost/beast/http/parser.hpp>

#include <optional>

#include "io/http/tls_socket.h"
#include "io/http/web_socket.h"
#include "io/tcp/listener.h"
#include "io/tcp/socket.h"

namespace scrim::io {
namespace {

namespace beast = boost::beast;

constexpr std::uint32_t kMaxHeaderBytes = 16 << 10;
constexpr std::uint64_t kMaxBodyMiB = 1;
constexpr std::uint64_t kMaxSecureBodyMiB = 4;  // Kubernetes takes objects of 3 MiB.

/// The path and query, also of a target that starts with a scheme and a host.
std::string_view TargetOf(const BeastRequest& message) {
  const std::string_view target(message.target().data(), message.target().size());
  const std::size_t scheme = target.find("://");
  if (target.starts_with('/') || scheme == std::string_view::npos) return target;
  return target.substr(std::min(target.find('/', scheme + 3), target.size()));
}

http::Request TakeRequest(BeastRequest& message) {
  const std::string_view target = TargetOf(message);
  const std::size_t mark = target.find('?');
  http::Request request{.method = std::string(message.method_string()),
                        .path = std::string(target.substr(0, mark)),
                        .body = std::move(message.body())};
  if (mark != std::string_view::npos) request.query = target.substr(mark + 1);
  for (const auto& field : message) {
    const auto [header, first] =
        request.headers.try_emplace(Lowercase(std::string(field.name_string())));
    header->second += (first ? "" : "\n") + std::string(field.value());
  }
  return request;
}

std::string Head(const http::Response& response, std::string_view framing) {
  std::string others;
  for (const std::string& header : response.headers) others += header + "\r\n";
  if (response.status == 429 || response.status == 503) others += "Retry-After: 1\r\n";
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\n{}{}\r\n\r\n", response.status,
      std::string(beast::http::obsolete_reason(beast::http::int_to_status(response.status))),
      response.content_type, others, framing);
}

class HttpClient final : public Client, public std::enable_shared_from_this<HttpClient> {
 public:
  HttpClient(Runtime& runtime, std::unique_ptr<Socket> socket, http::Handler& handler)
      : Client(runtime), socket_(std::move(socket)), handler_(handler) {}

  void Start() override {
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(body_mib() << 20);
    invited_ = false;
    Enter(input_.empty() ? Phase::kIdle : Phase::kOwing);
    Parse();
  }

  void Close() override {
    const auto self = shared_from_this();
    closed_ = true;
    socket_->Close();
    feed_ = nullptr;
    serving_ = {};
  }

  void Shed() override { writing_ ? Close() : Reject({429, fmt::format("{}\n", kNoRoom)}); }

 private:
  /// Runs `then` unless the connection has ended meanwhile.
  void Read(void (HttpClient::*then)(std::string_view)) {
    reading_ = true;
    socket_->Read([self = shared_from_this(), then](std::string_view bytes) {
      self->reading_ = false;
      bytes.empty() || self->closed_ ? self->Close() : (*self.*then)(bytes);
    });
  }

  void Write(std::string bytes, void (HttpClient::*then)()) {
    writing_ = true;
    socket_->Write(std::move(bytes), [self = shared_from_this(), then](bool ok) {
      self->writing_ = false;
      !ok || self->closed_ ? self->Close() : (*self.*then)();
    });
  }

  void OnBytes(std::string_view bytes) {
    if (!parser_) return Discard(bytes);
    if (phase() == Phase::kIdle) Enter(Phase::kOwing);
    input_ += bytes;
    Parse();
  }

  void Parse() {
    using Problem = beast::http::error;
    boost::system::error_code error;
    while (!input_.empty() && !parser_->is_done() && !error)
      input_.erase(0, parser_->put(boost::asio::buffer(input_), error));
    // The parser sets no limit on the line that announces a chunk.
    if (error == Problem::header_limit ||
        (error == Problem::need_more && input_.size() > kMaxHeaderBytes))
      return Reject({431, "the headers are larger than 16 KiB\n"});
    if (error == Problem::body_limit)
      return Reject({413, fmt::format("the body is larger than {} MiB\n", body_mib())});
    if (error && error != Problem::need_more) return Reject({400, error.message() + "\n"});
    if (parser_->is_done()) return Serve();
    if (parser_->is_header_done() && parser_->chunked() &&
        handler_.TakePart(TargetOf(parser_->get()), parser_->get().body())) {
      parser_->get().body().clear();
      parser_->body_limit(body_mib() << 20);
      Enter(Phase::kAttended);
    }
    if (parser_->is_header_done() && !std::exchange(invited_, true) &&
        beast::iequals(parser_->get()[beast::http::field::expect], "100-continue"))
      return Write("HTTP/1.1 100 Continue\r\n\r\n", &HttpClient::Parse);
    Read(&HttpClient::OnBytes);
    Hold(parser_->is_header_done() ? parser_->get().body().capacity() : 0);
  }

  void Serve() {
    Enter(Phase::kAttended);
    Hold(0);
    http::Request request = TakeRequest(parser_->get());
    if (secure()) request.peer_chain = *socket_->peer_chain();
    // No read is pending, so until the answer it is the callback that holds this client.
    Handle serving = handler_.Serve(request, [self = shared_from_this()](auto response) {
      if (!self->closed_) self->Respond(std::move(response));
    });
    if (serving) serving_ = std::move(serving);
  }

  void Respond(http::Response response) {
    const BeastRequest& request = parser_->get();
    if (response.feed != nullptr) return Stream(std::move(response));
    Enter(Phase::kOwing);
    const bool stays = request.keep_alive();
    std::string bytes =
        Head(response, fmt::format("Content-Length: {}{}", response.body.size(),
                                   !stays                    ? "\r\nConnection: close"
                                   : request.version() == 10 ? "\r\nConnection: keep-alive"
                                                             : ""));
    if (request.method() != beast::http::verb::head) bytes += response.body;
    Write(std::move(bytes), stays ? &HttpClient::Restart : &HttpClient::Close);
  }

  void Restart() {
    serving_ = {};
    Start();
  }

  void Reject(const http::Response& response) {
    parser_.reset();
    Hold(0);
    Write(Head(response,
               fmt::format("Content-Length: {}\r\nConnection: close", response.body.size())) +
              response.body,
          &HttpClient::Linger);
  }

  // Closing with bytes unread would reset the connection, and the client would miss the reason.
  void Linger() {
    boost::system::error_code ignored;
    socket_->tcp().shutdown(boost::asio::socket_base::shutdown_send, ignored);
    if (!reading_) Discard({});
  }

  void Discard(std::string_view /*bytes*/) { Read(&HttpClient::Discard); }

  void Stream(http::Response response) {
    if (!secure() && AsksForWebSocket(parser_->get())) {
      serving_ = FeedWebSocket(std::move(socket_->tcp()), parser_->get(), std::move(response.feed),
                               [self = shared_from_this()] { self->Close(); });
      return;
    }
    feed_ = std::move(response.feed);
    feed_->OnMore([this] { SendNext(); });
    Write(Head(response,
               chunked() ? "Transfer-Encoding: chunked\r\nConnection: close" : "Connection: close"),
          &HttpClient::SendNext);
    Discard({});
  }

  void SendNext() {
    if (writing_) return;
    const std::optional<std::string> line = feed_->Next();
    if (!line && feed_->ended()) return Write(chunked() ? "0\r\n\r\n" : "", &HttpClient::Close);
    if (!line) return;
    Write(chunked() ? fmt::format("{:x}\r\n{}\n\r\n", line->size() + 1, *line) : *line + "\n",
          &HttpClient::SendNext);
  }

  bool secure() const { return socket_->peer_chain() != nullptr; }
  std::uint64_t body_mib() const { return secure() ? kMaxSecureBodyMiB : kMaxBodyMiB; }
  bool chunked() const { return parser_->get().version() > 10; }

  std::unique_ptr<Socket> socket_;
  http::Handler& handler_;
  std::string input_;  // Read, and not yet parsed.
  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  bool invited_ = false;  // Whether `Expect` has been looked at.
  bool reading_ = false;
  bool writing_ = false;
  bool closed_ = false;
  std::shared_ptr<Feed> feed_;
  Handle serving_;
};

}  // namespace

Result<Handle> ServeHttp(AsioLoop& loop, const HostPort& address, http::Handler& handler) {
  return Listen(loop, address, [&loop, &handler](boost::asio::ip::tcp::socket socket) {
    return std::make_shared<HttpClient>(loop, std::make_unique<PlainSocket>(std::move(socket)),
                                        handler);
  });
}

Result<Handle> ServeHttps(AsioLoop& loop, const HostPort& address, const Tls& tls,
                          http::Handler& handler) {
  ASSIGN_OR_RETURN(auto context, MakeServerContext(tls));
  return Listen(
      loop, address,
      [&loop, &handler, &tls, context, used = tls](boost::asio::ip::tcp::socket socket) mutable {
        if (used != tls) context = MakeServerContext(used = tls).value_or(context);
        return std::make_shared<HttpClient>(
            loop, std::make_unique<TlsSocket>(std::move(socket), *context), handler);
      });
}

}  // namespace scrim::io
