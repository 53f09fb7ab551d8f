#pragma once

#include <optional>

#include "base/http.h"
#include "base/rpc.h"
#include "io/http2/http2_call.h"

namespace scrim::io {

/// A gRPC call: its bodies are length-prefixed messages, and its status follows them.
class GrpcCall final : public Http2Call {
 public:
  /// `on_more` runs when TakeOutput has more bytes. It may destroy the call. `on_late_answer` runs
  /// if answered() becomes true outside of the methods below.
  GrpcCall(Runtime& runtime, rpc::Handler& handler, http::Request head, Task on_more,
           Task on_late_answer);

  void Receive(std::string_view bytes) override;
  void ReceiveEnd() override;
  void RefuseOverLimit(std::string message) override {
    Refuse({rpc::Code::kResourceExhausted, std::move(message)});
  }
  bool receiving() const override { return !answered_ && !awaiting_reply_; }
  std::size_t buffered_bytes() const override { return input_.empty() ? 0 : input_.capacity(); }
  bool answered() const override { return answered_; }
  Headers ResponseHeaders() const override;
  std::size_t TakeOutput(std::span<std::uint8_t> buffer) override;
  bool finished() const override { return stream_ == nullptr && sent_ == output_.size(); }
  Headers Trailers() const override { return {{"grpc-status", "0"}}; }

 private:
  void Refuse(rpc::Status status);
  void Serve(std::string_view message);
  void OnReply(rpc::StatusOr<rpc::Reply> reply);
  void StartResponse();
  void FrameMessage(std::string_view message);

  Runtime& runtime_;
  rpc::Handler& handler_;
  std::string method_;
  StringMap metadata_;
  Task on_readable_;
  Task on_late_answer_;
  std::optional<rpc::Handler::Requests> request_kind_;
  std::string input_;
  rpc::Reply reply_;
  bool awaiting_reply_ = false;  // Whether the handler has the unary request and replies later.
  Handle serving_;
  Timer deadline_;
  bool answered_ = false;
  rpc::Status status_;
  std::shared_ptr<MessageStream> stream_;
  std::string output_;
  std::size_t sent_ = 0;
};

}  // namespace scrim::io
