#include "fakes/cluster/scheduler.h"

#include "kube/selector.h"

namespace scrim::fakes {

Scheduler::Scheduler(Env env, kube::Api& api, kube::Informer<model::Pod>& pods,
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

void Scheduler::OnPod(const model::Pod* before, const model::Pod* after) {
  if (after == nullptr || after->Finished()) {
    Place((after != nullptr ? after : before)->meta.key, "");
    RetryUnplaced();
  } else if (after->node.empty()) {
    // Nodes come over another watch. Waiting for those made before the Pod keeps the seed from
    // deciding where it goes.
    delays_.After(20ms, [this, key = after->meta.key] { queue_.Add(key); });
  } else {
    Place(after->meta.key, after->node);
  }
}

Handle Scheduler::Bind(const kube::Key& key, kube::WorkQueue::Done done) {
  const model::Pod* pod = pods_.Find(key);
  const bool waiting =
      pod != nullptr && !placed_.contains(key) && !pod->meta.deleting && !pod->Finished();
  const model::Node* node = waiting ? Choose(*pod) : nullptr;
  if (node == nullptr) {
    if (waiting) unplaced_.insert(key);
    done({});
    return {};
  }
  Place(key, node->meta.key.name);
  Json binding = kube::NewObject({"", "v1", "bindings", "Binding"}, key);
  binding["target"]["name"] = node->meta.key.name;
  return api_.Send({kube::Verb::kCreate, kube::kPods, key, "binding", std::move(binding)},
                   [this, key, done = std::move(done)](const kube::Reply& reply) {
                     if (reply || !reply.error().IsTransient()) return done({});
                     Place(key, "");
                     done(Fail("cannot bind it: {}", reply.error().message));
                   });
}

const model::Node* Scheduler::Choose(const model::Pod& pod) {
  const kube::Selector selector = kube::Selector::Of(pod.node_selector);
  const model::Node* best = nullptr;
  for (const auto& [key, node] : nodes_.objects()) {
    const int load = load_[key.name];
    const bool fits = node.ready && !node.unschedulable &&
                      load < node.max_pods.value_or(load + 1) && selector.Matches(node.labels);
    if (fits && (best == nullptr || load < load_[best->meta.key.name])) best = &node;
  }
  return best;
}

void Scheduler::Place(const kube::Key& pod, const std::string& node) {
  if (const auto old = placed_.extract(pod)) --load_[old.mapped()];
  if (!node.empty()) ++load_[placed_[pod] = node];
}

void Scheduler::RetryUnplaced() {
  for (const kube::Key& key : std::exchange(unplaced_, {})) queue_.Add(key);
}

}  // namespace scrim::fakes
