#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/runtime.h"
#include "xds/sink.h"

namespace scrim::fakes {

/// The client's end of an in-memory ADS stream. Bytes take a seeded time each way. Destroying
/// either end closes the stream, and the other end hears of it later.
class FakeStream : Pinned {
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
  struct Link;
  class FakeSink;

  std::shared_ptr<Link> link_;
};

}  // namespace scrim::fakes
