#pragma once

#include <boost/asio/ip/tcp.hpp>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/handle.h"

namespace scrim::io {

/// A stream of bytes. It takes one read and one write at a time. Their callbacks run later, even
/// after Close, and must keep the Socket alive until then.
class Socket : NonCopyable {
 public:
  /// `bytes` is empty at the end of the stream or after an error, and valid until the next read.
  using OnRead = std::function<void(std::string_view bytes)>;
  using OnWrite = std::function<void(bool ok)>;

  virtual ~Socket() = default;

  virtual void Read(OnRead done) = 0;
  virtual void Write(std::string bytes, OnWrite done) = 0;

  /// The underlying TCP socket.
  virtual boost::asio::ip::tcp::socket& tcp() = 0;

  /// Null without TLS; else the client's certificates in PEM, if it has shown any.
  virtual const std::string* peer_chain() const { return nullptr; }

  void Close() {
    boost::system::error_code ignored;
    tcp().close(ignored);
  }
};

/// A Socket on one of Asio's streams.
template <typename Stream>
class StreamSocket : public Socket {
 public:
  template <typename... Args>
  explicit StreamSocket(Args&&... args) : stream_(std::forward<Args>(args)...) {}

  void Read(OnRead done) override {
    stream_.async_read_some(boost::asio::buffer(input_),
                            [this, done = std::move(done)](const auto& error, std::size_t count) {
                              done({input_.data(), error ? 0 : count});
                            });
  }

  void Write(std::string bytes, OnWrite done) override {
    output_ = std::move(bytes);
    WriteFrom(0, std::move(done));
  }

 protected:
  Stream& stream() { return stream_; }

 private:
  void WriteFrom(std::size_t offset, OnWrite done) {
    stream_.async_write_some(
        boost::asio::buffer(output_) + offset,
        [this, offset, done = std::move(done)](const auto& error, std::size_t count) mutable {
          if (!error && offset + count < output_.size())
            return WriteFrom(offset + count, std::move(done));
          std::string().swap(output_);
          done(!error);
        });
  }

  Stream stream_;
  std::array<char, 4096> input_{};
  std::string output_;
};

class PlainSocket final : public StreamSocket<boost::asio::ip::tcp::socket> {
 public:
  using StreamSocket::StreamSocket;

  boost::asio::ip::tcp::socket& tcp() override { return stream(); }
};

}  // namespace scrim::io
