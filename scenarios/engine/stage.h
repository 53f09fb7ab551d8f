#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "scenarios/engine/trace.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// Why a run ended early.
struct Failure {
  std::string message;
  int line = 0;          // 0 for that of the current step.
  bool mistake = false;  // The scenario is at fault, not the system.
};

template <typename T = void>
using Attempt = tl::expected<T, Failure>;

template <typename... Args>
tl::unexpected<Failure> Failed(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Failure{fmt::format(format, std::forward<Args>(args)...)});
}

/// Something that a step starts, and that goes on while later ones are taken.
class Activity : Pinned {
 public:
  virtual ~Activity() = default;

  /// Is called between the loop's tasks, and does what is due. Returns when that will next be so,
  /// or nothing once it is over.
  virtual Attempt<std::optional<Time>> Advance() = 0;

  /// What the user is told of it, so far.
  virtual std::string Report() const = 0;
};

/// What steps do their work with. Its calls block by running the world's loop, and all the while
/// it keeps an eye on the invariants and on the checks that run in the background.
class Stage : Pinned {
 public:
  /// An error says why something is not so at the moment.
  using Probe = std::function<Result<void>()>;

  Stage(World& world, Trace& trace) : world_(world), trace_(trace) {}

  World& world() { return world_; }
  Trace& trace() { return trace_; }

  Attempt<> Wait(Duration span);
  Attempt<> WaitUntil(const std::function<bool()>& done, Time deadline = Time::max());

  /// Sends a request as the user, again and again for up to a minute while the API is down.
  Attempt<kube::Reply> Call(const kube::Request& request);

  Attempt<> Check(const Timing& timing, Probe probe);
  void Start(std::unique_ptr<Activity> activity) { activities_.push_back(std::move(activity)); }

  /// Waits for the checks and activities in the background.
  Attempt<> Finish();
  Strings Reports() const;

  int line = 0;         // Of the step that is being taken.
  bool trying = false;  // Whether it has `try`.

  /// A step with `try` did not come out as written.
  void NoteMiss(Failure failure);
  const std::vector<Failure>& misses() const { return misses_; }

  void Bind(const std::string& variable, const kube::Resource& resource, kube::Key key);

  /// Replaces `$name` or `$name.some.field` with what it stands for now.
  Result<std::string> Expand(const std::string& name);
  Result<kube::Key> KeyOf(const Ref& ref);

 private:
  struct PendingCheck {
    int line = 0;
    Timing timing;
    Time deadline;
    Probe probe;
    bool tried = false;
    std::optional<std::uint64_t> probed_at;  // In World::changes().
  };

  Attempt<> Run(Time deadline, const std::function<bool()>& done);
  Attempt<> PollChecks();
  Attempt<> AdvanceActivities();

  World& world_;
  Trace& trace_;
  std::vector<Failure> misses_;
  std::list<PendingCheck> checks_;
  std::vector<std::unique_ptr<Activity>> activities_;
  std::optional<Time> activity_due_;  // Nothing if all are over.
  std::map<std::string, std::pair<kube::Resource, kube::Key>> bindings_;
};

}  // namespace scrim::scenarios
