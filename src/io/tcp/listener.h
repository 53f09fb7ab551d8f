#pragma once

#include <boost/asio/ip/tcp.hpp>

#include <functional>
#include <memory>

#include "base/ip_address.h"
#include "base/result.h"
#include "base/signal.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// The server's end of an accepted connection. Pending operations keep it alive until Close.
class ServerConnection : NonCopyable {
 public:
  /// Decides whether the listener may close the connection.
  enum class Phase {
    kIdle,            // Between requests. Closed only to make room for a new connection.
    kWaitingForPeer,  // Mid-request, or not reading its reply. Closed after a minute.
    kServing,         // In a call or a stream. Never closed by the listener.
  };

  virtual ~ServerConnection();

  virtual void Start() = 0;
  virtual void Close() = 0;

  /// Drops the unfinished requests, and answers them with kBufferLimitMessage.
  virtual void DropUnfinishedRequests() = 0;
  static constexpr const char* kBufferLimitMessage =
      "the unfinished requests of all clients take more than 32 MiB";

  /// Asks the client to use another connection from now on. Requests under way are still answered.
  virtual void GoAway() {}

  /// Calls GoAway whenever the signal fires.
  void GoAwayOn(Signal<>& signal) {
    go_away_ = signal.Subscribe([this] { GoAway(); });
  }

  Phase phase() const { return phase_; }
  Time phase_start() const { return phase_start_; }

 protected:
  explicit ServerConnection(Runtime& runtime) : runtime_(runtime), phase_start_(runtime.Now()) {}

  void SetPhase(Phase phase) {
    phase_ = phase;
    phase_start_ = runtime_.Now();
  }

  /// Reports the memory used by unfinished requests. Above the process-wide limit, the connections
  /// that use the most, possibly including this one, must drop their unfinished requests.
  void SetBufferedBytes(std::size_t bytes);

  /// Starts `next`, which has taken the socket, as a connection of the same listener.
  void HandOver(const std::shared_ptr<ServerConnection>& next) const;

 private:
  Runtime& runtime_;
  std::size_t buffered_bytes_ = 0;
  Phase phase_ = Phase::kIdle;
  Time phase_start_;
  Handle go_away_;
};

using ConnectionFactory =
    std::function<std::shared_ptr<ServerConnection>(boost::asio::ip::tcp::socket)>;

/// Accepts connections until the Handle is dropped, which closes them. The host is an address, a
/// name, or empty for every interface. At 1,024 connections, or with no descriptor left, it closes
/// the one longest idle or waiting for its peer, so that idle connections lock nobody out.
Result<Handle> Listen(AsioLoop& loop, const HostPort& address, ConnectionFactory factory);

}  // namespace scrim::io
