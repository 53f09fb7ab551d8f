#pragma once

#include <cstdint>
#include <functional>

#include "base/duration.h"
#include "base/handle.h"

namespace scrim::inline base {

using Task = std::function<void()>;
using Timer = Handle;

/// Time and chance, for everything that must also run in a simulation. Used only from its own
/// event loop.
class Runtime : NonCopyable {
 public:
  virtual ~Runtime() = default;

  /// UTC. It never goes backwards.
  virtual Time Now() const = 0;

  /// Runs `task` once on the event loop, never from inside this call. Dropping the Timer cancels
  /// it.
  virtual Timer After(Duration delay, Task task) = 0;

  /// The same after each `period`, until the Timer is dropped.
  virtual Timer Every(Duration period, Task task);

  /// Uniform bits, not fit for secrets.
  virtual std::uint64_t Random() = 0;

  /// A random span from `least` to `most`.
  Duration Between(Duration least, Duration most) {
    const auto choices = static_cast<std::uint64_t>((most - least).count()) + 1;
    return least + Duration(Random() % choices);
  }
};

/// A Runtime as seen by the code that owns the thread.
class EventLoop : public Runtime {
 public:
  /// Runs the next task and returns, or returns at `deadline` if none comes due before.
  virtual void RunOnce(Time deadline) = 0;

  void RunFor(Duration span) {
    for (const Time end = Now() + span; Now() < end;) RunOnce(end);
  }
};

}  // namespace scrim::inline base
