#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/handle.h"

namespace scrim::xds {

enum class Variant { kStateOfTheWorld, kDelta };

/// One ADS stream to one client, as encoded messages of its variant. Destroying it closes the
/// stream.
class Sink : NonCopyable {
 public:
  /// These run on the event loop, never from inside a call to the Sink, and may destroy it.
  struct Callbacks {
    std::function<void(std::string_view request)> on_request;

    /// The client has disconnected. Runs at most once, and no callback follows it.
    std::function<void()> on_close;
  };

  virtual ~Sink() = default;

  virtual Variant variant() const = 0;

  /// Must be called once, before Send.
  virtual void Start(Callbacks callbacks) = 0;

  /// Never blocks. Responses arrive in order, or the stream closes.
  virtual void Send(std::string response) = 0;
};

}  // namespace scrim::xds
