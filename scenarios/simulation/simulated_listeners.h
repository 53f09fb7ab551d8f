#pragma once

#include <memory>

#include "app/allocator/allocator_process.h"
#include "app/controller/listeners.h"
#include "fakes/runtime/fake_ports.h"

namespace scrim::scenarios {

/// The ports of one simulated `scrim-controller` or `scrim-allocator`. TLS is not simulated.
class SimulatedListeners final : public app::Listeners, public app::AllocatorListeners {
 public:
  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return ports_.ServeHttp(address, handler);
  }

  Result<Handle> ServeHttps(const HostPort& address, const Tls& /*tls*/,
                            http::Handler& handler) override {
    return ports_.ServeHttp(address, handler);
  }

  Result<Handle> ServeXds(const std::string& /*address*/, const Tls& /*tls*/,
                          OnXdsStream on_stream) override {
    auto listener = std::make_shared<OnXdsStream>(std::move(on_stream));
    xds_listener_ = listener;
    return Handle(std::move(listener));
  }

  Result<Handle> ServeGrpcAndRest(const HostPort& address, const Tls& /*tls*/, rpc::Handler& grpc,
                                  http::Handler& rest) override {
    return ports_.ServeGrpcAndRest(address, grpc, rest);
  }

  /// A simulated client keeps no connection.
  void SendClientsAway() override {}

  fakes::FakePorts& ports() { return ports_; }

  /// Drops the stream if the port of xDS is closed.
  void ConnectXds(std::unique_ptr<xds::Sink> sink) {
    if (const auto listener = xds_listener_.lock()) (*listener)(std::move(sink));
  }

 private:
  fakes::FakePorts ports_;
  std::weak_ptr<OnXdsStream> xds_listener_;
};

}  // namespace scrim::scenarios
