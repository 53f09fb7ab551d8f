#pragma once

#include <map>
#include <memory>
#include <optional>

#include "base/ports.h"

namespace scrim::fakes {

/// The ports of one simulated Pod, whose containers reach each other at once.
class FakePorts final : public Ports {
 public:
  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return Open(address, {.http = &handler});
  }

  Result<Handle> ServeGrpc(const HostPort& address, rpc::Handler& handler) override {
    return Open(address, {.grpc = &handler});
  }

  /// Nothing if the port is closed, or its handler does not answer at once.
  std::optional<http::Response> Send(int port, const http::Request& request) {
    http::Handler* handler = At(port).http;
    return handler != nullptr ? http::AskAtOnce(*handler, request) : std::nullopt;
  }

  /// Null if the port is closed.
  rpc::Handler* Grpc(int port) { return At(port).grpc; }

 private:
  struct Listener {
    http::Handler* http = nullptr;
    rpc::Handler* grpc = nullptr;
  };

  Result<Handle> Open(const HostPort& address, Listener listener) {
    std::weak_ptr<Listener>& port = listeners_[address.port];
    if (!port.expired()) return Fail("cannot listen on {}: it is in use", address.ToString());
    auto state = std::make_shared<Listener>(listener);
    port = state;
    return Handle(std::move(state));
  }

  Listener At(int port) {
    const auto listener = listeners_[port].lock();
    return listener != nullptr ? *listener : Listener();
  }

  std::map<int, std::weak_ptr<Listener>> listeners_;
};

}  // namespace scrim::fakes
