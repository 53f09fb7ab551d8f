#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/future.h"
#include "base/json.h"
#include "kube/resource.h"

namespace scrim::kube {

enum class Verb {
  kGet,
  kList,
  kCreate,
  kUpdate,
  kMergePatch,
  kJsonPatch,
  kStrategicPatch,
  kDelete
};

constexpr bool IsWrite(Verb verb) { return verb != Verb::kGet && verb != Verb::kList; }

/// Both in kubectl's syntax; empty selects everything.
struct Selectors {
  std::string labels;
  std::string fields;
};

struct Request {
  Verb verb = Verb::kGet;
  Resource resource;
  Key key;  // A list or create has no name, and a list of all namespaces no namespace.
  std::string subresource;
  Json body;  // The object, the patch, or DeleteOptions.

  // For a list:
  Selectors selectors;
  int limit = 0;
  std::string continue_token;

  bool dry_run = false;  // A write is checked and answered, but not stored.
  bool strict = false;   // A write with an unknown field is refused, as kubectl asks.
};

/// Why a request failed.
struct Status {
  /// No reply came. A write may have been committed all the same.
  static constexpr int kNoReply = 0;
  static constexpr int kBadRequest = 400;
  static constexpr int kForbidden = 403;
  static constexpr int kNotFound = 404;
  static constexpr int kConflict = 409;
  static constexpr int kGone = 410;
  static constexpr int kInvalid = 422;
  static constexpr int kTooManyRequests = 429;

  int code = kNoReply;
  std::string reason;
  std::string message;
  Json details;  // The object's name, and for 422 its wrong fields.

  /// Whether the same request may succeed later.
  bool IsTransient() const { return code == kNoReply || code == kTooManyRequests || code >= 500; }
  /// Whether the object is to blame, rather than the moment or our permissions. A webhook may deny
  /// it with any code, and etcd's limit on its size comes as a 500.
  bool IsCausedByObject() const {
    const auto says = [this](std::string_view words) {
      return message.find(words) != std::string::npos;
    };
    return code == kBadRequest || code == 413 || code == kInvalid ||
           (code == kForbidden && says("denied")) || says("denied the request") ||
           says("request is too large") || says("larger than max");
  }

  /// Whether the authorizer refused it. Admission and quotas answer 403 too, but word it
  /// differently.
  bool IsAuthorizationFailure() const {
    return code == kForbidden && message.find(" cannot ") != std::string::npos;
  }
};

using Reply = tl::expected<Json, Status>;

inline bool Failed(const Reply& reply, int code) { return !reply && reply.error().code == code; }

struct WatchRequest {
  Resource resource;
  std::string ns;  // Empty for all.
  Selectors selectors;
  std::string resource_version;  // Changes after this one are delivered.
};

enum class EventType { kAdded, kModified, kDeleted, kBookmark };

struct WatchEvent {
  EventType type = EventType::kAdded;
  Json object;  // Of a bookmark, only metadata.resourceVersion means anything.
};

struct WatchCallbacks {
  std::function<void(const WatchEvent&)> on_event;

  /// Runs once, last. There is no Status if the server just ended the stream. A refusal and an
  /// ERROR event inside the stream look the same here.
  std::function<void(const std::optional<Status>&)> on_end;
};

/// The Kubernetes API: one request, one reply; one watch, one stream. Callbacks run on the event
/// loop, never from inside the call. Dropping a Handle silences them, but does not take back a
/// write.
class Api : NonCopyable {
 public:
  using ReplyCallback = std::function<void(Reply)>;

  virtual ~Api() = default;

  /// `done` runs exactly once. Requests in flight together may be served in any order.
  virtual Handle Send(Request request, ReplyCallback done) = 0;

  virtual Handle Watch(WatchRequest request, WatchCallbacks callbacks) = 0;
};

/// Api::Send as a step of a chain.
inline Future<Reply> Call(Api& api, Request request) {
  return Future<Reply>::From(
      [&](Api::ReplyCallback done) { return api.Send(std::move(request), std::move(done)); });
}

}  // namespace scrim::kube
