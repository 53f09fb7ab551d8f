#pragma once

#include <boost/asio/ip/tcp.hpp>

#include <functional>
#include <memory>

#include "base/ip_address.h"
#include "base/result.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// One client of a listener. Its pending operations keep it alive, and Close ends them.
class Client : Pinned {
 public:
  /// What a client waits in, which decides whether it can be made to give way.
  enum class Phase {
    kIdle,      // Between requests. It may stay for ever, unless the room is needed.
    kOwing,     // In the middle of a request, or not taking its reply. It may stay a minute.
    kAttended,  // In a call or a stream. It may stay.
  };

  virtual ~Client();

  virtual void Start() = 0;
  virtual void Close() = 0;

  /// Gives up its unfinished requests, and tells its peer kNoRoom.
  virtual void Shed() = 0;
  static constexpr const char* kNoRoom =
      "the unfinished requests of all clients take more than 32 MiB";

  Phase phase() const { return phase_; }
  Time since() const { return since_; }

 protected:
  explicit Client(Runtime& runtime) : runtime_(runtime), since_(runtime.Now()) {}

  void Enter(Phase phase) {
    phase_ = phase;
    since_ = runtime_.Now();
  }

  /// Says how much memory its unfinished requests take. Past the limit for the whole process, the
  /// clients that hold the most are made to Shed, and this may be one.
  void Hold(std::size_t bytes);

 private:
  Runtime& runtime_;
  std::size_t held_ = 0;
  Phase phase_ = Phase::kIdle;
  Time since_;
};

using MakeClient = std::function<std::shared_ptr<Client>(boost::asio::ip::tcp::socket)>;

/// Accepts clients until the Handle is dropped, which closes them. The host is an address, a name,
/// or empty for every interface. With 1,024 clients, or no descriptor left, the one that has been
/// idle or owing for longest gives way, so that idle connections lock nobody out.
Result<Handle> Listen(AsioLoop& loop, const HostPort& address, MakeClient make);

}  // namespace scrim::io
