#include "io/http/web_socket.h"

#include <boost/beast/websocket/stream.hpp>

#include <array>

namespace scrim::io {
namespace {

namespace websocket = boost::beast::websocket;

class WebSocket : public std::enable_shared_from_this<WebSocket>, NonCopyable {
 public:
  WebSocket(boost::asio::ip::tcp::socket socket, std::shared_ptr<MessageStream> feed, Task on_end)
      : stream_(std::move(socket)), feed_(std::move(feed)), on_end_(std::move(on_end)) {}

  void Accept(const BeastRequest& request) {
    stream_.auto_fragment(false);
    stream_.async_accept(request, [self = shared_from_this()](boost::system::error_code error) {
      if (error || self->feed_ == nullptr) return self->End();
      self->feed_->OnReadable([raw = self.get()] { raw->SendNext(); });
      self->Discard();
      self->SendNext();
    });
  }

  void Close() {
    feed_ = nullptr;
    on_end_ = nullptr;
    boost::system::error_code ignored;
    stream_.next_layer().close(ignored);
  }

 private:
  // Reading is also what answers pings and notices a close.
  void Discard() {
    stream_.async_read_some(
        boost::asio::buffer(discarded_),
        [self = shared_from_this()](boost::system::error_code error, std::size_t) {
          if (error) return self->End();
          self->Discard();
        });
  }

  void SendNext() {
    if (sending_ || feed_ == nullptr) return;
    sending_ = feed_->Next();
    if (!sending_) return;
    stream_.async_write(boost::asio::buffer(*sending_),
                        [self = shared_from_this()](boost::system::error_code error, std::size_t) {
                          self->sending_.reset();
                          if (error) return self->End();
                          self->SendNext();
                        });
  }

  void End() {
    const Task on_end = on_end_;
    Close();
    if (on_end) on_end();
  }

  websocket::stream<boost::asio::ip::tcp::socket, /*deflateSupported=*/false> stream_;
  std::shared_ptr<MessageStream> feed_;
  Task on_end_;
  std::optional<std::string> sending_;
  std::array<char, 256> discarded_{};
};

}  // namespace

bool IsWebSocketUpgrade(const BeastRequest& request) { return websocket::is_upgrade(request); }

Handle ServeFeedOverWebSocket(boost::asio::ip::tcp::socket socket, const BeastRequest& request,
                              std::shared_ptr<MessageStream> feed, Task on_end) {
  auto web_socket =
      std::make_shared<WebSocket>(std::move(socket), std::move(feed), std::move(on_end));
  web_socket->Accept(request);
  return Handle(
      std::shared_ptr<void>(web_socket.get(), [web_socket](void*) { web_socket->Close(); }));
}

}  // namespace scrim::io
