#pragma once

#include <map>

#include "base/ports.h"

namespace scrim::fakes {

/// The ports of one simulated Pod. Calls reach them without a delay.
class FakePorts final : public Ports {
 public:
  Result<Handle> ServeHttp(const HostPort& address, http::Handler& handler) override {
    return Open(address, &handler, nullptr);
  }
  Result<Handle> ServeGrpc(const HostPort& address, rpc::Handler& handler) override {
    return Open(address, nullptr, &handler);
  }

  Result<Handle> ServeGrpcAndRest(const HostPort& address, rpc::Handler& grpc,
                                  http::Handler& rest) {
    return Open(address, &rest, &grpc);
  }

  /// Refused as kUnavailable if the port is closed, or closes before the reply.
  Future<rpc::StatusOr<rpc::Reply>> Call(int port, std::string_view method,
                                         std::string_view message, const StringMap& metadata) {
    const auto reset = rpc::Refuse(rpc::Code::kUnavailable, "the connection was reset");
    const std::shared_ptr<Listener> listener = listeners_[port].lock();
    if (listener == nullptr || listener->grpc == nullptr) return reset;
    return listener->grpc->Serve(method, message, metadata).CancelOn(listener->closed, reset);
  }

  /// Yields nothing if the port is closed, or closes before the response.
  Future<std::optional<http::Response>> Send(int port, const http::Request& request) {
    const std::shared_ptr<Listener> listener = listeners_[port].lock();
    if (listener == nullptr || listener->http == nullptr) return std::nullopt;
    return listener->http->Serve(request)
        .Then<std::optional<http::Response>>([](http::Response response) { return response; })
        .CancelOn(listener->closed, std::nullopt);
  }

  /// Null if the port is closed.
  http::Handler* Http(int port) {
    const std::shared_ptr<Listener> listener = listeners_[port].lock();
    return listener != nullptr ? listener->http : nullptr;
  }
  rpc::Handler* Grpc(int port) {
    const std::shared_ptr<Listener> listener = listeners_[port].lock();
    return listener != nullptr ? listener->grpc : nullptr;
  }

 private:
  struct Listener : base::NonCopyable {
    ~Listener() { closed.Emit(); }

    http::Handler* http = nullptr;
    rpc::Handler* grpc = nullptr;
    Signal<> closed;
  };

  Result<Handle> Open(const HostPort& address, http::Handler* http, rpc::Handler* grpc) {
    std::weak_ptr<Listener>& port = listeners_[address.port];
    if (!port.expired()) return Fail("cannot listen on {}: it is in use", address.ToString());
    auto listener = std::make_shared<Listener>();
    listener->http = http;
    listener->grpc = grpc;
    port = listener;
    return Handle(std::move(listener));
  }

  std::map<int, std::weak_ptr<Listener>> listeners_;
};

}  // namespace scrim::fakes
