#include "scenarios/engine/simulated_world.h"

#include "fakes/cluster/node_faults.h"
#include "scenarios/engine/guesses.h"
#include "v1alpha1/kinds.h"

namespace scrim::scenarios {
namespace {

constexpr Duration kStartUp = 1s;
constexpr Duration kCatchUp = 15s;  // Two of a watcher's longest pauses, and a list.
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

bool HoldsWatchesUp(Fault::Kind kind) {
  using enum Fault::Kind;
  return kind == kDropWatches || kind == kCompact || kind == kApiDown || kind == kStallWatches;
}

bool IsMomentary(Fault::Kind kind) {
  using enum Fault::Kind;
  return kind == kCrash || kind == kDropWatches || kind == kCompact || kind == kXdsDisconnect;
}

}  // namespace

SimulatedWorld::SimulatedWorld(const Scenario& scenario, std::uint64_t seed, Files& files,
                               Trace& trace)
    : scenario_(scenario),
      trace_(trace),
      runtime_(seed),
      process_(runtime_, trace.LogOf("cluster")),
      containers_(runtime_, scenario.games, trace, [this]() -> kube::Api& { return sidecar_api_; }),
      cluster_(process_.env(), scenario.kinds, containers_),
      sidecar_network_(runtime_, cluster_.server, kSidecarUser),
      sidecar_api_(runtime_, sidecar_network_, faults_),
      user_network_(runtime_, cluster_.server, kUser),
      store_changes_(Observe(seed)),
      control_plane_(env(), {runtime_, server(), faults_, files, scenario.controller}, trace),
      aggregator_(runtime_, user_network_, control_plane_),
      user_api_(runtime_, aggregator_, user_faults_),
      refereed_api_(user_api_, server().store(), referee_),
      webhooks_([this](const http::Request& request) {
        return http::AskAtOnce(control_plane_, request);
      }),
      autopilot_(cluster_.server.store(), webhooks_),
      dial_([this](std::unique_ptr<xds::Sink> sink) { control_plane_.ServeXds(std::move(sink)); }),
      proxies_(
          runtime_, [this](std::unique_ptr<xds::Sink> sink) { dial_(std::move(sink)); }, trace,
          referee_),
      fault_timers_(runtime_) {
  AddInvariants();
  server().SetAdmission(autopilot_);
  runtime_.RunFor(kStartUp);
}

Handle SimulatedWorld::Observe(std::uint64_t seed) {
  trace_.SetClock(runtime_, runtime_.Now() + kStartUp);
  trace_.Note("start", {{"scenario", scenario_.file}, {"seed", seed}});
  return server().store().OnChange([this](const fakes::Change& change) {
    ++writes_;
    trace_.NoteWrite(change);
    referee_.AfterWrite(change);
  });
}

void SimulatedWorld::AddInvariants() {
  const Scene scene{runtime_,
                    server().store(),
                    proxies_.all(),
                    scenario_.controller.gateway,
                    scenario_.controller.gameservers,
                    [this] { return control_plane_.PortBooks(); },
                    [this] { return cache_faults_ > 0 || runtime_.Now() < caches_lag_until_; }};
  referee_.Add(AcceptedConfig());
  referee_.Add(ClosedReferences());
  referee_.Add(TrueHosts(scene));
  referee_.Add(ModestWrites());
  referee_.Add(OneGrant());
  referee_.Add(HonestRefusal(scene));
  referee_.Add(MatchesSafe(scene));
  referee_.Add(LegalTransitions());
  referee_.Add(SoundPorts(scene));
  referee_.Add(PodOwnership(scene));
  referee_.Add(TrueEndpoint());
  referee_.Add(FleetBounds(scene));
  referee_.Add(CalmRestart(scene));
  referee_.Add(NothingStuck(scene));
  referee_.Add(FleetsSettle(scene, scenario_.games));
  referee_.Add(Quiet(scene));
  referee_.Add(Converged(scene));
}

Result<std::vector<kube::ObjectPtr>> SimulatedWorld::Read(const kube::Resource& resource,
                                                          const kube::Key& key) {
  if (const apiserver::Converter* converter = v1alpha1::ConverterFor(resource)) {
    ASSIGN_OR_RETURN(std::vector<kube::ObjectPtr> objects, Read(converter->stored(), key));
    for (kube::ObjectPtr& object : objects)
      object = std::make_shared<const Json>(apiserver::ShowObject(*converter, *object));
    return objects;
  }
  if (key.name.empty()) return server().store().In(resource, key.ns);
  kube::ObjectPtr object = server().store().Find(resource, key);
  return object == nullptr ? std::vector<kube::ObjectPtr>() : std::vector{std::move(object)};
}

std::vector<const Manifest*> SimulatedWorld::Admit(const std::vector<Manifest>& manifests) {
  std::vector<const Manifest*> to_write;
  for (const Manifest& manifest : manifests) {
    cluster_.endpoints.Yield(manifest.object);
    kube::UidOf(manifest.object).empty() ? to_write.push_back(&manifest)
                                         : server().Restore(manifest.object, kUser);
  }
  for (const auto& [resource, object] : manifests) {
    if (!resource.Is(model::kGameServers) || kube::UidOf(object).empty()) continue;
    const kube::Key key = kube::KeyOf(object);
    if (Decode(object, model::ReadGameServer).value_or(model::GameServer()).status.state >=
        model::State::kRequestReady)
      containers_.MarkAsReady(key);
    for (const Json& guess :
         GuessWhatIsMissing(object, server().store(), scenario_.controller.gameservers)) {
      trace_.NoteGuess(fmt::format("the {} {} of GameServer {}", StringAt(guess, {"kind"}),
                                   kube::KeyOf(guess).name, key.ToString()));
      server().Restore(guess, kUser);
    }
  }
  return to_write;
}

Result<void> SimulatedWorld::Inject(const Fault& fault) {
  const bool on_node = fault.kind == Fault::Kind::kNodeDown || fault.kind == Fault::Kind::kDrain;
  if (on_node && server().store().Find(kube::kNodes, {.name = fault.target}) == nullptr) {
    Strings nodes;
    for (const auto& [key, node] : server().store().All(kube::kNodes)) nodes.push_back(key.name);
    return Fail("there is no node {}{}", Quote(fault.target), Suggest(fault.target, nodes));
  }
  const std::string description(Trim(kFaultNames[static_cast<std::size_t>(fault.kind)] + " " +
                                     fault.target +
                                     (fault.server ? "/" + fault.server->name : "")));
  trace_.NoteFault(description);
  ASSIGN_OR_RETURN(Task end, Start(fault));
  const std::uint64_t id = faults_started_++;
  const bool lags = HoldsWatchesUp(fault.kind);
  cache_faults_ += lags ? 1 : 0;
  active_faults_[id] = [this, description, lags, end = std::move(end)] {
    cache_faults_ -= lags ? 1 : 0;
    if (lags) caches_lag_until_ = runtime_.Now() + kCatchUp;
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

Result<Task> SimulatedWorld::Start(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kCrash:
      return fault.server ? CrashInPod(fault) : control_plane_.Crash(fault.target);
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
  return Fail("there is no such fault");
}

Result<Task> SimulatedWorld::CrashInPod(const Fault& fault) {
  const kube::Key key{fault.server->ns, fault.server->name};
  fakes::PodWorker* worker = kubelet().WorkerOf(key);
  if (worker == nullptr) return Fail("there is no GameServer {} whose Pod runs", key.ToString());
  const std::string& game = cluster_.agents.pods.Find(key)->game_container;
  ASSIGN_OR_RETURN(Handle hold,
                   worker->Crash(fault.target == "game" ? game : model::kSidecarContainer));
  return [hold = std::make_shared<Handle>(std::move(hold))] { *hold = {}; };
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
  referee_.AwaitRest(runtime_, [this] { Inject({Fault::Kind::kCrash, "controller"}); });
}

}  // namespace scrim::scenarios
