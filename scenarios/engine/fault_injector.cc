#include "scenarios/engine/fault_injector.h"

#include "fakes/cluster/node_faults.h"
#include "kube/leader_election.h"
#include "model/agones_keys.h"

namespace scrim::scenarios {
namespace {

constexpr Duration kLeaderRecovery =
    1min;                           // A change of leader, and the longest back-off of a job.
constexpr Duration kCatchUp = 15s;  // Two of a watcher's longest pauses, and a list.

/// Strikes now, and again every second or so for as long as it lives.
class Repeater : Pinned {
 public:
  Repeater(Runtime& runtime, Task blow) : runtime_(runtime), blow_(std::move(blow)) { Strike(); }

 private:
  void Strike() {
    blow_();
    timer_ = runtime_.After(runtime_.Between(500ms, 1500ms), [this] { Strike(); });
  }

  Runtime& runtime_;
  Task blow_;
  Timer timer_;
};

bool HoldsWatchesUp(Fault::Kind kind) {
  using enum Fault::Kind;
  return kind == kDropWatches || kind == kCompact || kind == kApiDown || kind == kStallWatches ||
         kind == kMergeEvents || kind == kStaleRestart;
}

/// Nothing for a fault that lasts to the end, and zero for one that strikes once.
std::optional<Duration> UsualSpan(Fault::Kind kind) {
  using enum Fault::Kind;
  if (kind == kCrash || kind == kDropWatches || kind == kCompact || kind == kXdsDisconnect)
    return 0s;
  if (kind == kMergeEvents || kind == kStaleRestart || kind == kTwoLeaders) return 10s;
  return std::nullopt;
}

}  // namespace

Result<void> FaultInjector::CheckTarget(const Fault& fault) const {
  if (fault.server) {
    const kube::Key key{fault.server->ns, fault.server->name};
    if (on_.cluster.agents.kubelet.WorkerOf(key) == nullptr)
      return Fail("there is no GameServer {} whose Pod runs", key.ToString());
  }
  const bool on_node = fault.kind == Fault::Kind::kNodeDown || fault.kind == Fault::Kind::kDrain;
  if (!on_node || store().Find(kube::kNodes, {.name = fault.target}) != nullptr) return {};
  Strings nodes;
  for (const auto& [key, node] : store().All(kube::kNodes)) nodes.push_back(key.name);
  return Fail("there is no node {}{}", Quote(fault.target), Suggest(fault.target, nodes));
}

Result<void> FaultInjector::Inject(const Fault& fault) {
  RETURN_IF_ERROR(CheckTarget(fault));
  if (fault.after_writes > 0) {
    AwaitWrites(fault);
    return {};
  }

  const std::string& name = kFaultNames[static_cast<std::size_t>(fault.kind)];
  const std::string description(
      Trim(name + " " + fault.target + (fault.server ? "/" + fault.server->name : "")));
  trace_.NoteFault(description);
  ASSIGN_OR_RETURN(Task end, Start(fault));
  trace_.NoteReached(fault.kind == Fault::Kind::kCrash ? name + " " + Split(fault.target, '/')[0]
                                                       : name);

  const std::uint64_t id = next_id_++;
  const bool lags = HoldsWatchesUp(fault.kind);
  cache_faults_ += lags ? 1 : 0;
  const bool disturbs = !fault.server && fault.kind != Fault::Kind::kNodeDown &&
                        fault.kind != Fault::Kind::kDrain &&
                        fault.kind != Fault::Kind::kXdsDisconnect;
  controller_faults_ += disturbs ? 1 : 0;
  active_[id] = [this, description, lags, disturbs, end = std::move(end)] {
    controller_faults_ -= disturbs ? 1 : 0;
    if (disturbs) disturbed_until_ = now() + kLeaderRecovery;
    cache_faults_ -= lags ? 1 : 0;
    if (lags) caches_lag_until_ = now() + kCatchUp;
    trace_.NoteFault("end of " + description);
    end();
  };
  if (!fault.span && UsualSpan(fault.kind) == 0s) {
    End(id);
  } else if (const auto span = fault.span ? fault.span : UsualSpan(fault.kind)) {
    timers_.After(*span, [this, id] { End(id); });
  }
  return {};
}

// The writer dies between the commit and its reply.
void FaultInjector::AwaitWrites(const Fault& fault) {
  const std::uint64_t id = next_id_++;
  awaiting_writes_[id] =
      store().OnChange([this, id, crash = fault](const fakes::Change& change) mutable {
        if (change.Is(kube::kLeases) || change.Is(kube::kEvents) ||
            !change.user.starts_with(crash.target))
          return;
        if (crash.server && change.key != kube::Key{crash.server->ns, crash.server->name}) return;
        if (--crash.after_writes > 0) return;

        if (!crash.server) crash.target = change.user;
        awaiting_writes_[id] = on_.env.runtime.After(0s, [this, crash] {
          if (Inject(crash)) trace_.NoteReached(kCrashAfterWrite);
        });
      });
}

Result<Task> FaultInjector::Start(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kCrash:
      return fault.server ? CrashInPod(fault) : on_.control_plane.Crash(fault.target);
    case Fault::Kind::kDropWatches:
      return Repeat([this] { on_.api.drop_watches.Emit(); });
    case Fault::Kind::kCompact:
      return Repeat([this] { store().Compact(); });
    case Fault::Kind::kXdsDisconnect:
      return Repeat([this] {
        for (const auto& proxy : on_.proxies) proxy->Disconnect();
      });
    case Fault::Kind::kApiDown:
      return Raise({&on_.api.down, &on_.user_api.down});
    case Fault::Kind::kStallWatches:
      return Raise({&on_.api.stalled[fault.target]});
    case Fault::Kind::kLoseReplies:
      return Raise({&on_.api.losing_replies});
    case Fault::Kind::kNodeDown:
    case Fault::Kind::kDrain:
      return Afflict(fault.kind, fault.target);
    case Fault::Kind::kStaleRestart:
      return RestartStale(fault.target);
    case Fault::Kind::kMergeEvents:
      return MergeEvents();
    case Fault::Kind::kTwoLeaders:
      return SplitLead();
  }
  return Fail("there is no such fault");
}

Result<Task> FaultInjector::CrashInPod(const Fault& fault) {
  const kube::Key key{fault.server->ns, fault.server->name};
  fakes::NodeAgents& agents = on_.cluster.agents;
  const std::string& game = agents.pods.Find(key)->game_container;
  ASSIGN_OR_RETURN(Handle hold, agents.kubelet.WorkerOf(key)->Crash(
                                    fault.target == "game" ? game : model::kSidecarContainer));
  return [hold = std::make_shared<Handle>(std::move(hold))] { *hold = {}; };
}

// Scrim's lists are consistent reads, so its caches go stale by what happens after them.
Task FaultInjector::RestartStale(const std::string& target) {
  std::vector<int*> counts;
  for (const std::string& name : on_.control_plane.NamesOf(target))
    counts.push_back(&on_.api.stalled_users[name]);
  Task end = Raise(std::move(counts));
  on_.control_plane.Crash(target)();
  return end;
}

// This is how events merge in a cluster: a watch falls behind and expires, and a list takes the
// place of all that it missed.
Task FaultInjector::MergeEvents() {
  return [this, end = Raise({&on_.api.all_stalled})] {
    on_.api.expire_watches.Emit();
    end();
  };
}

// As when a leader's clock runs slow: the Lease passes to the other, and it does not get to know.
Task FaultInjector::SplitLead() {
  const fakes::Actor actor(on_.env, on_.cluster.server, "cluster");
  const Strings replicas = on_.control_plane.NamesOf("controller");
  std::vector<int*> counts;
  for (const kube::Key& key : {on_.options.lease, on_.options.GameServerLease()}) {
    const kube::ObjectPtr lease = store().Find(kube::kLeases, key);
    if (lease == nullptr) continue;
    const std::string& holder = StringAt(*lease, {"spec", "holderIdentity"});
    counts.push_back(&on_.api.unreachable_leases[{holder, key.name}]);
    actor.Patch(kube::kLeases, key,
                {{"spec", {{"holderIdentity", replicas[holder == replicas[0] ? 1 : 0]}}}});
  }
  two_lead_until_ = now() + kube::LeaderElection::kRenewDeadline + 1s;
  return Raise(std::move(counts));
}

Task FaultInjector::Raise(std::vector<int*> counts) {
  const auto add = [this, counts = std::move(counts)](int amount) {
    for (int* count : counts) *count += amount;
    on_.api.changed.Emit();
  };
  add(1);
  return [add] { add(-1); };
}

// Faults of one kind on one node are a single fault, which lasts until the last of them ends.
Task FaultInjector::Afflict(Fault::Kind kind, const std::string& node) {
  fakes::Cluster& cluster = on_.cluster;
  NodeFault& fault = node_faults_[{kind, node}];
  if (fault.count++ == 0) {
    fault.end = kind == Fault::Kind::kDrain
                    ? fakes::DrainNode(on_.env, cluster.server, node)
                    : fakes::TakeNodeDown(on_.env, cluster.server, cluster.agents.kubelet, node);
  }
  return [&fault] {
    if (--fault.count == 0) std::exchange(fault.end, nullptr)();
  };
}

Task FaultInjector::Repeat(Task blow) {
  return [repeater = std::make_shared<Repeater>(on_.env.runtime, std::move(blow))] {};
}

void FaultInjector::End(std::uint64_t fault) {
  if (const auto ending = active_.extract(fault)) ending.mapped()();
}

void FaultInjector::EndAll() {
  awaiting_writes_.clear();
  while (!active_.empty()) End(active_.begin()->first);
}

}  // namespace scrim::scenarios
