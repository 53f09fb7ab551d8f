#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/runtime.h"
#include "xds/sink.h"

namespace scrim::fakes {

/// The client's end of an in-memory ADS stream. Messages have a seeded delay in each direction.
/// Destroying either end closes the stream, and the other end is notified later.
class FakeStream : NonCopyable {
 public:
  struct Callbacks {
    std::function<void(std::string_view response)> on_response;
    Task on_close;
  };

  FakeStream(Runtime& runtime, xds::Variant variant, Callbacks callbacks);
  ~FakeStream();

  /// The server's end. Call this once.
  std::unique_ptr<xds::Sink> TakeSink();

  void Send(std::string request);

 private:
  struct SharedChannel;
  class FakeSink;

  std::shared_ptr<SharedChannel> channel_;
};

}  // namespace scrim::fakes
