#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/handle.h"

namespace scrim::io {

/// One request and its response on an HTTP/2 connection, without frames or flow control.
/// Destroying it cancels the handler's work.
class Http2Call : NonCopyable {
 public:
  using Headers = std::vector<std::pair<std::string, std::string>>;

  static constexpr std::size_t kMaxMessageBytes = 1 << 20;

  virtual ~Http2Call() = default;

  virtual void Receive(std::string_view bytes) = 0;
  virtual void ReceiveEnd() = 0;

  /// Drops the unfinished request, and answers that a limit was reached.
  virtual void RefuseOverLimit(std::string message) = 0;

  /// Whether the call accepts more input. If not, further input is ignored.
  virtual bool receiving() const = 0;

  /// The memory used by a partly received request.
  virtual std::size_t buffered_bytes() const = 0;

  /// Whether the response can begin. The rest is for after that.
  virtual bool answered() const = 0;

  virtual Headers ResponseHeaders() const = 0;

  /// Moves the next bytes of the response's body into `buffer`, and returns their count.
  virtual std::size_t TakeOutput(std::span<std::uint8_t> buffer) = 0;

  /// Whether the body is over. If it is so from the start, only the headers are sent.
  virtual bool finished() const = 0;

  virtual Headers Trailers() const { return {}; }
};

}  // namespace scrim::io
