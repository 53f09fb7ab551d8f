#include "io/http/beast_server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <map>
#include <optional>

namespace scrim::io {
namespace {

namespace beast = boost::beast;
using boost::asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t kMaxConnections = 1024;
constexpr std::uint32_t kMaxHeaderBytes = 16 << 10;
constexpr std::uint64_t kMaxBodyBytes = 1 << 20;
constexpr Duration kClientPatience = 60s;

/// Its pending operations keep it alive; Close ends them.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Runtime& runtime, tcp::socket socket, http::Handler& handler, Task on_close)
      : runtime_(runtime),
        socket_(std::move(socket)),
        handler_(handler),
        on_close_(std::move(on_close)) {}

  void Read() {
    parser_.emplace();
    parser_->header_limit(kMaxHeaderBytes);
    parser_->body_limit(kMaxBodyBytes);
    deadline_ = runtime_.After(kClientPatience, [this] { shared_from_this()->Close(); });
    beast::http::async_read(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](error_code error, std::size_t) { self->OnRead(error); });
  }

  void Close() {
    if (!socket_.is_open()) return;
    error_code ignored;
    socket_.close(ignored);
    deadline_ = {};
    serving_ = {};
    on_close_();
  }

 private:
  void OnRead(error_code error) {
    using Problem = beast::http::error;
    if (!socket_.is_open()) return;
    if (error == Problem::header_limit) return Write({431, "the headers are too large\n"}, false);
    if (error == Problem::body_limit) return Write({413, "the body is too large\n"}, false);
    if (error.category() == make_error_code(Problem::bad_method).category() &&
        error != Problem::end_of_stream) {
      return Write({400, error.message() + "\n"}, false);
    }
    if (error) return Close();
    auto& message = parser_->get();
    const std::string target(message.target());
    const std::size_t mark = target.find('?');
    http::Request request{std::string(message.method_string()),
                          target.substr(0, mark),
                          mark == std::string::npos ? "" : target.substr(mark + 1),
                          {},
                          std::move(message.body())};
    for (const auto& field : message)
      request.headers[Lowercase(std::string(field.name_string()))] = std::string(field.value());
    serving_ =
        handler_.Serve(request, [this, keep = message.keep_alive()](http::Response response) {
          Write(std::move(response), keep);
        });
  }

  void Write(http::Response response, bool keep_alive) {
    response_ = {};
    response_.result(response.status);
    response_.set(beast::http::field::content_type, response.content_type);
    response_.keep_alive(keep_alive);
    response_.content_length(response.body.size());
    if (parser_->get().method() != beast::http::verb::head)
      response_.body() = std::move(response.body);
    beast::http::async_write(
        socket_, response_, [self = shared_from_this(), keep_alive](error_code error, std::size_t) {
          !error&& keep_alive && self->socket_.is_open() ? self->Read() : self->Close();
        });
  }

  Runtime& runtime_;
  tcp::socket socket_;
  http::Handler& handler_;
  Task on_close_;
  beast::flat_buffer buffer_;
  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  beast::http::response<beast::http::string_body> response_;
  Timer deadline_;
  Handle serving_;
};

class Listener : public std::enable_shared_from_this<Listener>, Pinned {
 public:
  Listener(AsioLoop& loop, tcp::acceptor acceptor, http::Handler& handler)
      : loop_(loop), acceptor_(std::move(acceptor)), handler_(handler) {}

  ~Listener() {
    while (!connections_.empty()) CloseOldest();
  }

  void Accept() {
    acceptor_.async_accept([weak = weak_from_this()](error_code error, tcp::socket socket) {
      if (const auto self = weak.lock()) self->OnAccept(error, std::move(socket));
    });
  }

 private:
  void OnAccept(error_code error, tcp::socket socket) {
    if (error) {  // As when descriptors run out, which trying again at once would not mend.
      pause_ = loop_.After(100ms, [this] { Accept(); });
      return;
    }
    // The oldest gives way, so that idle connections cannot lock a probe out.
    if (connections_.size() == kMaxConnections) CloseOldest();
    socket.set_option(tcp::no_delay(true), error);
    const std::uint64_t id = next_id_++;
    connections_[id] = std::make_shared<Session>(loop_, std::move(socket), handler_,
                                                 [this, id] { connections_.erase(id); });
    connections_[id]->Read();
    Accept();
  }

  void CloseOldest() { std::shared_ptr(connections_.begin()->second)->Close(); }

  AsioLoop& loop_;
  tcp::acceptor acceptor_;
  http::Handler& handler_;
  std::map<std::uint64_t, std::shared_ptr<Session>> connections_;
  std::uint64_t next_id_ = 0;
  Timer pause_;
};

}  // namespace

Result<Handle> ServeHttp(AsioLoop& loop, const HostPort& address, http::Handler& handler) {
  try {
    const tcp::endpoint endpoint(boost::asio::ip::make_address(address.host),
                                 static_cast<std::uint16_t>(address.port));
    auto listener =
        std::make_shared<Listener>(loop, tcp::acceptor(loop.context(), endpoint), handler);
    listener->Accept();
    return Handle(std::move(listener));
  } catch (const boost::system::system_error& error) {
    return Fail("cannot listen on {}: {}", address.ToString(), error.code().message());
  }
}

}  // namespace scrim::io
