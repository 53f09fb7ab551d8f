#include "fakes/cluster/scheduler.h"

#include "kube/selector.h"

namespace scrim::fakes {
namespace {

kube::Request SayUnschedulable(const model::Pod& pod, const std::string& why) {
  Json patch;
  patch["metadata"]["resourceVersion"] = pod.meta.resource_version;
  patch["status"]["conditions"][0] = {
      {"type", "PodScheduled"}, {"status", "False"}, {"reason", "Unschedulable"}, {"message", why}};
  return {kube::Verb::kMergePatch, kube::kPods, pod.meta.key, "status", std::move(patch)};
}

}  // namespace

Scheduler::Scheduler(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods,
                     kube::Informer<model::Node>& nodes)
    : api_(api),
      pods_(pods),
      nodes_(nodes),
      delays_(env.runtime),
      queue_(env, "pod", std::bind_front(&Scheduler::Bind, this)) {
  pod_changes_ = pods.OnChange(std::bind_front(&Scheduler::OnPod, this));
  node_changes_ =
      nodes.OnChange([this](const model::Node*, const model::Node*) { RetryUnplaced(); });
}

void Scheduler::OnPod(const RunnablePod* before, const RunnablePod* after) {
  if (before != nullptr &&
      (after == nullptr || after->Finished() || after->meta.uid != before->meta.uid)) {
    Unplace(before->meta.key);
    RetryUnplaced();
  }
  if (after == nullptr || after->Finished()) return;
  if (!after->node.empty()) return Place(*after, after->node);
  // Nodes come over another watch. Waiting for those made before the Pod keeps the seed from
  // deciding where it goes.
  delays_.After(20ms, [this, key = after->meta.key] { queue_.Add(key); });
}

Handle Scheduler::Bind(const kube::Key& key, kube::WorkQueue::Done done) {
  const RunnablePod* pod = pods_.Find(key);
  const bool waiting =
      pod != nullptr && !placed_.contains(key) && !pod->meta.deleting && !pod->Finished();
  const Result<std::string> node = waiting ? Choose(*pod) : "";
  if (!node) unplaced_.insert(key);
  if (!waiting || (!node && pod->unschedulable == node.error().message)) {
    done({});
    return {};
  }
  if (!node) {
    return api_.Send(SayUnschedulable(*pod, node.error().message),
                     [done = std::move(done)](const kube::Reply& /*reply*/) { done({}); });
  }
  Place(*pod, *node);
  Json binding = kube::NewObject({"", "v1", "bindings", "Binding"}, key);
  binding["target"]["name"] = *node;
  return api_.Send({kube::Verb::kCreate, kube::kPods, key, "binding", std::move(binding)},
                   [this, key, done = std::move(done)](const kube::Reply& reply) {
                     if (reply || !reply.error().IsTransient()) return done({});
                     Unplace(key);
                     done(Fail("cannot bind it: {}", reply.error().message));
                   });
}

Result<std::string> Scheduler::Choose(const RunnablePod& pod) {
  const kube::Selector selector = kube::Selector::Of(pod.node_selector);
  const auto rank = [&](const std::string& node) {
    return std::pair(pod.packs ? -loads_[node].games : 0, loads_[node].pods);
  };
  std::string best;
  bool ports_taken = false;
  for (const auto& [key, node] : nodes_.objects()) {
    const Load& load = loads_[key.name];
    if (!node.ready || node.unschedulable || !selector.Matches(node.labels)) continue;
    const bool clashes = std::ranges::any_of(pod.host_ports, [&load](const model::Port& port) {
      return load.host_ports.contains(port);
    });
    ports_taken |= clashes;
    if (clashes || load.pods >= node.max_pods.value_or(load.pods + 1)) continue;
    if (best.empty() || rank(key.name) < rank(best)) best = key.name;
  }
  if (!best.empty()) return best;
  return Fail("no node is available{}", ports_taken ? ": some lack free ports" : "");
}

void Scheduler::Place(const RunnablePod& pod, const std::string& node) {
  Unplace(pod.meta.key);
  const Placement& placement =
      placed_[pod.meta.key] = {node, pod.host_ports, !pod.game_container.empty()};
  Load& load = loads_[node];
  ++load.pods;
  load.games += placement.game ? 1 : 0;
  load.host_ports.insert(pod.host_ports.begin(), pod.host_ports.end());
}

void Scheduler::Unplace(const kube::Key& pod) {
  const auto old = placed_.extract(pod);
  if (!old) return;
  Load& load = loads_[old.mapped().node];
  --load.pods;
  load.games -= old.mapped().game ? 1 : 0;
  for (const model::Port& port : old.mapped().host_ports) load.host_ports.extract(port);
}

void Scheduler::RetryUnplaced() {
  for (const kube::Key& key : std::exchange(unplaced_, {})) queue_.Add(key);
}

}  // namespace scrim::fakes
