#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/rpc.h"

namespace scrim::io {

/// The request and response bodies, as length-prefixed messages, of one gRPC call. No HTTP/2 here.
class GrpcCall : NonCopyable {
 public:
  static constexpr std::size_t kMaxMessageBytes = 1 << 20;

  /// `on_more` runs when TakeOutput has more bytes. It may destroy the call. `on_late_answer` runs
  /// if answered() becomes true outside of the methods below.
  GrpcCall(Runtime& runtime, rpc::Handler& handler, std::string method, Task on_more,
           Task on_late_answer);

  void Receive(std::string_view bytes);
  void ReceiveEnd();
  void Refuse(rpc::Status status);

  /// Whether the call accepts more input. If not, further input is ignored.
  bool receiving() const { return !answered_ && !awaiting_reply_; }

  /// Whether the response can begin.
  bool answered() const { return answered_; }

  /// Moves the next bytes of the response's body into `buffer`, and returns their count.
  std::size_t TakeOutput(std::span<std::uint8_t> buffer);

  /// Whether the body is over, and status() is all that is left to send.
  bool finished() const { return answered_ && stream_ == nullptr && sent_ == output_.size(); }
  const rpc::Status& status() const { return status_; }

  /// The memory used by a partly received message.
  std::size_t buffered_bytes() const { return input_.empty() ? 0 : input_.capacity(); }

 private:
  void Serve(std::string_view message);
  void OnReply(rpc::StatusOr<rpc::Reply> reply);
  void StartResponse();
  void FrameMessage(std::string_view message);

  Runtime& runtime_;
  rpc::Handler& handler_;
  std::string method_;
  Task on_readable_;
  Task on_late_answer_;
  std::optional<rpc::Handler::Requests> request_kind_;
  std::string input_;
  rpc::Reply reply_;
  bool awaiting_reply_ = false;  // Whether the handler has the unary request and replies later.
  Handle serving_;
  bool answered_ = false;
  rpc::Status status_;
  std::shared_ptr<MessageStream> stream_;
  std::string output_;
  std::size_t sent_ = 0;
};

}  // namespace scrim::io
