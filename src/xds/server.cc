#include "xds/server.h"

#include "xds/stream.h"

namespace scrim::xds {
namespace {

constexpr Gauge kStreams{"scrim_xds_streams", "Open ADS streams."};

}  // namespace

struct Server::Client {
  Client(Env env, Store& store, std::unique_ptr<Sink> its_sink)
      : sink(std::move(its_sink)), stream(env, store, *sink) {}

  std::unique_ptr<Sink> sink;
  Stream stream;
};

Server::Server(Env env, Store& store) : env_(env), store_(store) { CountStreams(); }
Server::~Server() = default;

void Server::Serve(std::unique_ptr<Sink> sink) {
  const std::uint64_t id = next_id_++;
  Client& client = *(clients_[id] = std::make_unique<Client>(env_, store_, std::move(sink)));
  CountStreams();
  const auto on_request = [this, id, &client](std::string_view bytes) {
    const Result<void> handled = client.stream.OnRequest(bytes);
    if (handled) return;
    env_.log.Warn("closing the stream of xDS client {}: {}", client.stream.client(),
                  handled.error().message);
    Close(id);
  };
  client.sink->Start({.on_request = on_request, .on_close = [this, id] { Close(id); }});
}

void Server::Close(std::uint64_t id) {
  clients_.erase(id);
  CountStreams();
}

void Server::CountStreams() { env_.metrics.Set(kStreams, static_cast<double>(clients_.size())); }

}  // namespace scrim::xds
