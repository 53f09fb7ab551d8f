#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/rpc.h"

namespace scrim::io {

/// The bodies of one gRPC call: length-prefixed messages in, and the same out. It knows no HTTP/2.
class GrpcCall : Pinned {
 public:
  static constexpr std::size_t kMaxMessageBytes = 1 << 20;

  /// `on_more` runs when Take has more to give. It may destroy the call.
  /// `on_late_answer` runs if answered() turns true outside the calls below.
  GrpcCall(rpc::Handler& handler, std::string method, Task on_more, Task on_late_answer);

  void Receive(std::string_view bytes);
  void ReceiveEnd();
  void Refuse(rpc::Status status);

  /// Whether it takes more input. If not, that is ignored.
  bool receiving() const { return !answered_ && !awaiting_; }

  /// Whether the response can begin.
  bool answered() const { return answered_; }

  /// Moves the next bytes of the response's body into `buffer`, and counts them.
  std::size_t Take(std::span<std::uint8_t> buffer);

  /// Whether the body is over, and status() is all that is left to send.
  bool finished() const { return answered_ && feed_ == nullptr && sent_ == output_.size(); }
  const rpc::Status& status() const { return status_; }

  /// The memory that an unfinished message takes.
  std::size_t held() const { return input_.empty() ? 0 : input_.capacity(); }

 private:
  void Serve(std::string_view message);
  void OnReply(rpc::Outcome<rpc::Reply> reply);
  void Answer();
  void Frame(std::string_view message);

  rpc::Handler& handler_;
  std::string method_;
  Task on_more_;
  Task on_late_answer_;
  std::optional<rpc::Handler::Requests> requests_;
  std::string input_;
  rpc::Reply reply_;
  bool awaiting_ = false;  // Whether the handler has the one message, and answers later.
  Handle serving_;
  bool answered_ = false;
  rpc::Status status_;
  std::shared_ptr<Feed> feed_;
  std::string output_;
  std::size_t sent_ = 0;
};

}  // namespace scrim::io
