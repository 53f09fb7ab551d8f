#pragma once

#include <deque>
#include <string>

#include "base/env.h"
#include "kube/api.h"
#include "kube/meta.h"

namespace scrim::kube {

/// Something about an object, for its owner to read.
struct Event {
  enum class Type { kWarning, kNormal };

  std::string reason;  // One word in UpperCamelCase.
  std::string message;
  Type type = Type::kWarning;

  static Event Normal(std::string reason, std::string message) {
    return {std::move(reason), std::move(message), Type::kNormal};
  }

  auto operator<=>(const Event&) const = default;
};

/// Creates an Event. Its name follows from the object, the notice and the `occasion`, so a retry, a
/// restart or a second replica gets 409 instead of posting it again.
Request CreateEventRequest(const Resource& resource, const Meta& object, const Event& event,
                           const std::string& component, Time now, std::string_view occasion = "");

/// Posts Events about writes, one at a time and once each, so that they never hold up other work.
class EventRecorder : NonCopyable {
 public:
  /// More than these are dropped, the oldest first.
  static constexpr std::size_t kMaxWaiting = 1000;

  EventRecorder(Env env, Api& api, std::string component)
      : env_(env), api_(api), component_(std::move(component)) {}

  /// `object` is as the write left it.
  void Post(const Resource& resource, const Meta& object, const Event& event);

 private:
  void SendNext();

  Env env_;
  Api& api_;
  std::string component_;
  std::deque<Request> waiting_;
  bool failing_ = false;
  Handle sending_;
};

}  // namespace scrim::kube
