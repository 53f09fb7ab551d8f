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

/// A discovery response that a proxy received, and whether the proxy rejected it.
struct Push {
  xds::ResourceType type = xds::ResourceType::kClusters;
  std::string version;
  Strings names;
  Strings removed;
  std::optional<std::string> rejection;
  bool first_on_stream = false;  // Whether it is the stream's first response of its type.
};

/// A simulated Envoy, the client of a FakeStream. It speaks ADS as Envoy does: it requests clusters
/// first and listeners once those are warm, sends no cluster request or ACK while any cluster is
/// warming, and reconnects, keeping its configuration, when the stream closes.
class FakeProxy : NonCopyable {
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
  /// The protocol state of one resource type on the current stream.
  struct SubscriptionState {
    bool requested = false;
    ProxyResources::References subscribed;
    std::string nonce;
    bool ack_pending = false;
    std::optional<std::string> rejection;
  };

  void Connect();
  void OnResponse(std::string_view bytes);
  void SendRequests();
  void SendRequestIfNeeded(xds::ResourceType type);

  Runtime& runtime_;
  std::string name_;
  xds::Variant variant_;
  Dial dial_;
  ProxyResources resources_;
  xds::PerType<std::string> accepted_versions_;
  xds::PerType<SubscriptionState> subscriptions_;
  bool initialized_ = false;
  bool node_id_sent_ = false;
  std::uint64_t changes_ = 0;
  Signal<const Push&> pushed_;
  Backoff backoff_{200ms, 2s};
  std::optional<FakeStream> stream_;
  Timer reconnect_;
};

}  // namespace scrim::fakes
