#pragma once

#include "base/http.h"
#include "io/http2/http2_call.h"

namespace scrim::io {

/// A request that is not gRPC. The handler gets it whole, and must not answer with a stream.
class RestCall final : public Http2Call {
 public:
  /// `on_late_answer` runs if answered() becomes true outside of the methods below.
  RestCall(Runtime& runtime, http::Handler& handler, http::Request head, Task on_late_answer)
      : runtime_(runtime),
        handler_(handler),
        request_(std::move(head)),
        on_late_answer_(std::move(on_late_answer)) {}

  void Receive(std::string_view bytes) override;
  void ReceiveEnd() override;
  void RefuseOverLimit(std::string message) override { Answer({429, message + "\n"}); }
  bool receiving() const override { return !response_ && !serving_; }
  std::size_t buffered_bytes() const override;
  bool answered() const override { return response_.has_value(); }
  Headers ResponseHeaders() const override;
  std::size_t TakeOutput(std::span<std::uint8_t> buffer) override;
  bool finished() const override { return unsent_.empty(); }

 private:
  void Answer(http::Response response);

  Runtime& runtime_;
  http::Handler& handler_;
  http::Request request_;
  Task on_late_answer_;
  Handle serving_;
  std::optional<http::Response> response_;
  std::string_view unsent_;  // Of its body.
};

}  // namespace scrim::io
