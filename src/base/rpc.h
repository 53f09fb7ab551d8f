#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/future.h"
#include "base/message_stream.h"
#include "base/result.h"
#include "base/text.h"

namespace scrim::rpc {

/// gRPC's numbers.
enum class Code {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kAborted = 10,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kUnauthenticated = 16,
};

struct Status {
  Code code = Code::kOk;
  std::string message;
};

template <typename T>
using StatusOr = tl::expected<T, Status>;

template <typename... Args>
tl::unexpected<Status> Refuse(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Status{code, fmt::format(format, std::forward<Args>(args)...)});
}

/// One encoded message, or a stream of them.
struct Reply {
  std::string message;
  std::shared_ptr<MessageStream> stream;
  StringMap metadata;
};

/// Maps gRPC messages to replies, and knows no sockets. A method is `/package.Service/Name`.
class Handler : NonCopyable {
 public:
  enum class Requests { kOne, kAnyNumber };

  virtual ~Handler() = default;

  /// How many messages a call brings; nothing if there is no such method.
  virtual std::optional<Requests> Find(std::string_view method) const = 0;

  /// Runs for each message of a call. The client gets the first refusal, or else the last reply.
  /// Only a call of one message may be answered later. The Future is dropped if the client goes
  /// first, or its deadline passes. `metadata` has the call's headers, as in http::Request.
  virtual Future<StatusOr<Reply>> Serve(std::string_view method, std::string_view message,
                                        const StringMap& metadata) = 0;
};

}  // namespace scrim::rpc
