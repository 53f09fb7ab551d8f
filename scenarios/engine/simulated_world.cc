#include "scenarios/engine/simulated_world.h"

#include "fakes/cluster/node_faults.h"

namespace scrim::scenarios {
namespace {

constexpr Duration kStartUp = 1s;
constexpr const char* kUser = "scenario";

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

bool IsMomentary(Fault::Kind kind) {
  using enum Fault::Kind;
  return kind == kCrash || kind == kDropWatches || kind == kCompact || kind == kXdsDisconnect;
}

}  // namespace

SimulatedWorld::SimulatedWorld(const Scenario& scenario, std::uint64_t seed, Files& files,
                               Trace& trace)
    : trace_(trace),
      runtime_(seed),
      process_(runtime_, trace.LogOf("cluster")),
      cluster_(process_.env(), scenario.kinds),
      user_network_(runtime_, cluster_.server, kUser),
      user_api_(runtime_, user_network_, user_faults_),
      dial_([this](std::unique_ptr<xds::Sink> sink) {
        replicas_[runtime_.Random() % replicas_.size()]->ServeXds(std::move(sink));
      }),
      proxies_(
          runtime_, [this](std::unique_ptr<xds::Sink> sink) { dial_(std::move(sink)); }, trace,
          referee_),
      fault_timers_(runtime_) {
  trace.SetClock(runtime_, runtime_.Now() + kStartUp);
  trace.Note("start", {{"scenario", scenario.file}, {"seed", seed}});
  const Scene scene{runtime_, server().store(), proxies_.all(), scenario.controller.gateway};
  referee_.Add(AcceptedConfig());
  referee_.Add(ClosedReferences());
  referee_.Add(TrueHosts(scene));
  referee_.Add(ModestWrites());
  referee_.Add(Quiet(scene));
  referee_.Add(Converged(scene));
  store_changes_ = server().store().OnChange([this](const fakes::Change& change) {
    ++writes_;
    trace_.NoteWrite(change);
    referee_.AfterWrite(change);
  });

  // The first replica starts as the leader, so that `crash: controller/0` means one thing on every
  // seed.
  const kube::Key& key = scenario.controller.options.lease;
  Json lease = kube::NewObject(kube::kLeases, key);
  lease["spec"] = {{"holderIdentity", "controller/0"}, {"leaseDurationSeconds", 15}};
  const fakes::Actor installer(env(), server(), "cluster");
  if (server().store().Find(kube::kNamespaces, {.name = key.ns}) == nullptr)
    installer.Put(kube::kNamespaces, kube::NewObject(kube::kNamespaces, {.name = key.ns}));
  installer.Put(kube::kLeases, std::move(lease));
  for (int i = 0; i < kReplicas; ++i) {
    const std::string name = fmt::format("controller/{}", i);
    replicas_.push_back(std::make_unique<Replica>(
        Replica::Surroundings{runtime_, server(), faults_, files, scenario.controller}, name,
        trace.LogOf(name)));
  }
  runtime_.RunFor(kStartUp);
}

Result<std::vector<kube::ObjectPtr>> SimulatedWorld::Read(const kube::Resource& resource,
                                                          const kube::Key& key) {
  if (key.name.empty()) return server().store().In(resource, key.ns);
  kube::ObjectPtr object = server().store().Find(resource, key);
  return object == nullptr ? std::vector<kube::ObjectPtr>() : std::vector{std::move(object)};
}

bool SimulatedWorld::Admit(const Manifest& manifest) {
  cluster_.endpoints.Yield(manifest.object);
  if (kube::UidOf(manifest.object).empty()) return false;
  server().Restore(manifest.object, kUser);
  return true;
}

Result<void> SimulatedWorld::Inject(const Fault& fault) {
  const bool on_node = fault.kind == Fault::Kind::kNodeDown || fault.kind == Fault::Kind::kDrain;
  if (on_node && server().store().Find(kube::kNodes, {.name = fault.target}) == nullptr) {
    Strings nodes;
    for (const auto& [key, node] : server().store().All(kube::kNodes)) nodes.push_back(key.name);
    return Fail("there is no node {}{}", Quote(fault.target), Suggest(fault.target, nodes));
  }
  const std::string description(
      Trim(kFaultNames[static_cast<std::size_t>(fault.kind)] + " " + fault.target));
  trace_.NoteFault(description);
  const std::uint64_t id = faults_started_++;
  active_faults_[id] = [this, description, end = Start(fault)] {
    trace_.NoteFault("end of " + description);
    end();
  };
  if (fault.span) {
    fault_timers_.After(*fault.span, [this, id] { End(id); });
  } else if (IsMomentary(fault.kind)) {
    End(id);
  }
  return {};
}

Task SimulatedWorld::Start(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kCrash:
      return Crash(fault.target);
    case Fault::Kind::kDropWatches:
      return Repeat([this] { faults_.drop_watches.Emit(); });
    case Fault::Kind::kCompact:
      return Repeat([this] { server().store().Compact(); });
    case Fault::Kind::kXdsDisconnect:
      return Repeat([this] {
        for (const auto& proxy : proxies_.all()) proxy->Disconnect();
      });
    case Fault::Kind::kApiDown:
      return Raise({&faults_.down, &user_faults_.down});
    case Fault::Kind::kStallWatches:
      return Raise({&faults_.stalled[fault.target]});
    case Fault::Kind::kLoseReplies:
      return Raise({&faults_.losing_replies});
    case Fault::Kind::kNodeDown:
    case Fault::Kind::kDrain:
      return Afflict(fault.kind, fault.target);
  }
  return [] {};
}

Task SimulatedWorld::Crash(const std::string& target) {
  std::vector<Replica*> victims;
  for (const auto& replica : replicas_) {
    if (target == "controller" || target == replica->name())
      victims.emplace_back(replica.get())->Kill();
  }
  return [victims] {
    for (Replica* replica : victims) replica->Restart();
  };
}

Task SimulatedWorld::Raise(std::vector<int*> counts) {
  const auto add = [this, counts = std::move(counts)](int amount) {
    for (int* count : counts) *count += amount;
    faults_.changed.Emit();
  };
  add(1);
  return [add] { add(-1); };
}

// Faults of one kind on one node are a single fault, which lasts until the last of them ends.
Task SimulatedWorld::Afflict(Fault::Kind kind, const std::string& node) {
  NodeFault& fault = node_faults_[{kind, node}];
  if (fault.count++ == 0) {
    fault.end = kind == Fault::Kind::kDrain
                    ? fakes::DrainNode(env(), server(), node)
                    : fakes::TakeNodeDown(env(), server(), cluster_.agents.kubelet, node);
  }
  return [&fault] {
    if (--fault.count == 0) std::exchange(fault.end, nullptr)();
  };
}

Task SimulatedWorld::Repeat(Task blow) {
  return [repeater = std::make_shared<Repeater>(runtime_, std::move(blow))] {};
}

void SimulatedWorld::End(std::uint64_t fault) {
  if (const auto ending = active_faults_.extract(fault)) ending.mapped()();
}

void SimulatedWorld::Settle() {
  while (!active_faults_.empty()) End(active_faults_.begin()->first);
  referee_.AwaitRest(runtime_);
}

}  // namespace scrim::scenarios
