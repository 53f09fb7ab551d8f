#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/backoff.h"
#include "base/signal.h"
#include "fakes/xds/fake_sink.h"
#include "fakes/xds/proxy_resources.h"

namespace scrim::fakes {

/// A response, as a proxy took it.
struct Push {
  xds::Type type = xds::Type::kClusters;
  std::string version;
  Strings names;
  Strings removed;
  std::optional<std::string> rejection;
  bool first_on_stream = false;  // Of its type.
};

/// A simulated Envoy at the far end of a fake sink. It speaks ADS as Envoy does: clusters first,
/// listeners once those are warm, no word on clusters while any is warming, and a reconnection,
/// with its configuration kept, when the stream closes.
class FakeProxy : Pinned {
 public:
  /// Hands a new stream to a server; dropping the Sink refuses the connection.
  using Dial = std::function<void(std::unique_ptr<xds::Sink>)>;

  FakeProxy(Runtime& runtime, std::string name, xds::Variant variant, Dial dial);

  void Disconnect();

  const std::string& name() const { return name_; }
  const ProxyResources& resources() const { return resources_; }
  const ProxyConfig& config() const { return resources_.config(); }

  Handle OnPush(std::function<void(const Push&)> handler) {
    return pushed_.Subscribe(std::move(handler));
  }

  /// Grows whenever config() may have changed.
  std::uint64_t changes() const { return changes_; }

 private:
  /// One type on the current stream.
  struct Exchange {
    bool requested = false;
    std::set<std::string> names;
    std::string nonce;
    bool owes_answer = false;
    std::optional<std::string> rejection;
  };

  void Connect();
  void OnResponse(std::string_view bytes);
  void SendRequests();
  void Request(xds::Type type);

  Runtime& runtime_;
  std::string name_;
  xds::Variant variant_;
  Dial dial_;
  ProxyResources resources_;
  xds::PerType<std::string> accepted_versions_;
  xds::PerType<Exchange> exchanges_;
  bool initialized_ = false;
  bool introduced_ = false;
  std::uint64_t changes_ = 0;
  Signal<const Push&> pushed_;
  Backoff backoff_{200ms, 2s};
  std::optional<FakeStream> stream_;
  Timer reconnect_;
};

}  // namespace scrim::fakes
