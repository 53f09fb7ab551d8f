#include "xds/server.h"

#include "xds/stream.h"

namespace scrim::xds {
namespace {

constexpr Gauge kStreams{"scrim_xds_streams", "Open ADS streams."};

}  // namespace

struct DiscoveryServer::ClientSession {
  ClientSession(Env env, Store& store, std::unique_ptr<Sink> client_sink)
      : sink(std::move(client_sink)), stream(env, store, *sink) {}

  std::unique_ptr<Sink> sink;
  Stream stream;
};

DiscoveryServer::DiscoveryServer(Env env, Store& store) : env_(env), store_(store) {
  UpdateStreamGauge();
}
DiscoveryServer::~DiscoveryServer() = default;

void DiscoveryServer::Serve(std::unique_ptr<Sink> sink) {
  const std::uint64_t id = next_id_++;
  clients_[id] = std::make_unique<ClientSession>(env_, store_, std::move(sink));
  ClientSession& client = *clients_[id];
  UpdateStreamGauge();
  const auto on_request = [this, id, &client](std::string_view bytes) {
    const Result<void> handled = client.stream.OnRequest(bytes);
    if (handled) return;
    env_.log.Warn("closing the stream of xDS client {}: {}", client.stream.client_name(),
                  handled.error().message);
    Close(id);
  };
  client.sink->Start({.on_request = on_request, .on_close = [this, id] { Close(id); }});
}

void DiscoveryServer::Close(std::uint64_t id) {
  clients_.erase(id);
  UpdateStreamGauge();
}

void DiscoveryServer::UpdateStreamGauge() {
  env_.metrics.Set(kStreams, static_cast<double>(clients_.size()));
}

}  // namespace scrim::xds
