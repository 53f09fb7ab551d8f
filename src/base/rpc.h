#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/feed.h"
#include "base/result.h"

namespace scrim::rpc {

/// gRPC's numbers.
enum class Code {
  kOk = 0,
  kUnknown = 2,
  kInvalidArgument = 3,
  kNotFound = 5,
  kResourceExhausted = 8,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
};

struct Status {
  Code code = Code::kOk;
  std::string message;
};

template <typename T>
using Outcome = tl::expected<T, Status>;

template <typename... Args>
tl::unexpected<Status> Refuse(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Status{code, fmt::format(format, std::forward<Args>(args)...)});
}

/// One encoded message, or a stream of them.
struct Reply {
  std::string message;
  std::shared_ptr<Feed> feed;
};

using Respond = std::function<void(Outcome<Reply>)>;

/// Maps gRPC messages to replies, and knows no sockets. A method is `/package.Service/Name`.
class Handler : Pinned {
 public:
  enum class Requests { kOne, kAnyNumber };

  virtual ~Handler() = default;

  /// How many messages a call brings; nothing if there is no such method.
  virtual std::optional<Requests> Find(std::string_view method) const = 0;

  /// Runs for each message of a call. The client gets the first refusal, or else the last reply.
  /// It calls `respond` once: at once, or for a call of one message also later. The Handle is
  /// dropped if the client goes first.
  virtual Handle Serve(std::string_view method, std::string_view message, Respond respond) = 0;
};

/// A refusal unless the handler answers at once.
inline Outcome<Reply> AskAtOnce(Handler& handler, std::string_view method,
                                std::string_view message) {
  Outcome<Reply> answer = tl::unexpected(Status{Code::kUnavailable});
  const Handle call = handler.Serve(method, message,
                                    [&answer](Outcome<Reply> given) { answer = std::move(given); });
  return answer;
}

}  // namespace scrim::rpc
