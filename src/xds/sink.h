#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/handle.h"

namespace scrim::xds {

enum class Variant { kStateOfTheWorld, kDelta };

/// One ADS stream to one client, as encoded messages of its variant. Destroying it closes the
/// stream.
class Sink : Pinned {
 public:
  /// These run on the event loop, never from inside a call to the Sink, and may destroy it.
  struct Callbacks {
    std::function<void(std::string_view request)> on_request;

    /// The client has gone. Runs at most once, last.
    std::function<void()> on_close;
  };

  virtual ~Sink() = default;

  virtual Variant variant() const = 0;

  /// Called once, first.
  virtual void Start(Callbacks callbacks) = 0;

  /// Never blocks. Responses arrive in order, or the stream closes.
  virtual void Send(std::string response) = 0;
};

}  // namespace scrim::xds
