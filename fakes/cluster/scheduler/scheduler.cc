#include "fakes/cluster/scheduler/scheduler.h"

#include "fakes/cluster/scheduler/scores.h"
#include "kube/event.h"

namespace scrim::fakes {
namespace {

// kube-scheduler's client allows 50 requests a second, after a burst of 100.
constexpr Duration kTimePerBinding = 20ms;
constexpr int kBindingBurst = 100;

LabelsOfObject ReadNamespaceLabels(const Field& object) {
  return {kube::ReadMeta(object), object["metadata"]["labels"].Map()};
}

LabelsOfObject ReadServiceSelector(const Field& object) {
  return {kube::ReadMeta(object), object["spec"]["selector"].Map()};
}

/// In a large cluster, the search stops at this many.
std::size_t EnoughFeasibleNodes(std::size_t nodes) {
  const std::size_t percent = 50 - std::min<std::size_t>(nodes / 125, 45);
  return std::max<std::size_t>(100, nodes * percent / 100);
}

std::string DescribeNoFit(const std::vector<const NodeInfo*>& nodes, const Filters& filters) {
  if (nodes.empty()) return "no nodes available to schedule pods";
  std::map<std::string, int> counts;
  for (const NodeInfo* node : nodes) {
    for (const std::string& reason : filters.ReasonsAgainst(*node)) ++counts[reason];
  }
  Strings parts;
  for (const auto& [reason, count] : counts) parts.push_back(fmt::format("{} {}", count, reason));
  std::ranges::sort(parts);
  return fmt::format("0/{} nodes are available: {}.", nodes.size(), Join(parts));
}

}  // namespace

Scheduler::Scheduler(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods,
                     kube::Informer<SchedulableNode>& nodes)
    : runtime_(env.runtime),
      api_(api),
      pods_(pods),
      nodes_(nodes),
      namespaces_(env, api, {{.resource = kube::kNamespaces}}, ReadNamespaceLabels),
      services_(env, api, {{.resource = kube::kServices}}, ReadServiceSelector),
      budgets_(env, api, {{.resource = kube::kDisruptionBudgets}}, ReadDisruptionBudget),
      snapshot_([this](const std::string& name) {
        const LabelsOfObject* ns = namespaces_.Find({.name = name});
        return ns != nullptr ? ns->labels : StringMap{{"kubernetes.io/metadata.name", name}};
      }),
      delays_(env.runtime) {
  subscriptions_.push_back(pods.OnChange(std::bind_front(&Scheduler::OnPod, this)));
  subscriptions_.push_back(nodes.OnChange(std::bind_front(&Scheduler::OnNode, this)));
  subscriptions_.push_back(
      namespaces_.OnChange([this](const LabelsOfObject*, const LabelsOfObject*) {
        snapshot_.DropMatchCounts();
        queue_.RetryAfterRemoval();
        ScheduleSoon();
      }));
}

void Scheduler::OnNode(const SchedulableNode* before, const SchedulableNode* after) {
  const kube::Key& key = (after != nullptr ? after : before)->meta.key;
  snapshot_.SetNode(key.name, nodes_.FindShared(key));
  queue_.RetryAll();
  ScheduleSoon();
}

void Scheduler::OnPod(const RunnablePod* before, const RunnablePod* after) {
  if (before != nullptr &&
      (after == nullptr || after->Finished() || after->meta.uid != before->meta.uid)) {
    Forget(before->meta.key);
    if (snapshot_.Remove(before->meta.key)) queue_.RetryAfterRemoval();
    before = nullptr;
  }
  if (after != nullptr && !after->Finished() && after->node.empty()) {
    OnWaitingPod(before, *after);
  } else if (after != nullptr && !after->Finished()) {
    Forget(after->meta.key);
    const bool relabelled = before != nullptr && before->labels != after->labels;
    if (snapshot_.Place(pods_.FindShared(after->meta.key), after->node))
      queue_.RetryAfterPlacement();
    if (relabelled) queue_.RetryAfterRemoval();
  }
  ScheduleSoon();
}

void Scheduler::OnWaitingPod(const RunnablePod* before, const RunnablePod& pod) {
  const kube::Key& key = pod.meta.key;
  if (pod.meta.deleting) return Forget(key);
  if (before != nullptr && before->spec == pod.spec && before->labels == pod.labels)
    return ReportUnschedulable(pod);
  // Nodes come over another watch. Waiting for those made before the Pod keeps the seed from
  // deciding where it goes.
  delays_.After(20ms, [this, key] {
    const RunnablePod* waiting = pods_.Find(key);
    if (waiting == nullptr || waiting->meta.deleting || waiting->Finished() || snapshot_.Has(key) ||
        waiting->constraints->gated)
      return;
    queue_.Add(*waiting);
    ScheduleSoon();
  });
}

void Scheduler::Forget(const kube::Key& pod) {
  queue_.Remove(pod);
  no_fit_messages_.erase(pod);
  if (nominated_nodes_.erase(pod) > 0) queue_.RetryAfterRemoval();
}

void Scheduler::ScheduleSoon() {
  if (next_round_ || !queue_.HasActive()) return;
  const Time allowed = bindings_paid_until_ - kTimePerBinding * (kBindingBurst - 1);
  next_round_ = runtime_.After(std::max(allowed, runtime_.Now()) - runtime_.Now(), [this] {
    if (queue_.HasActive()) ScheduleOne(pods_.FindShared(queue_.Pop()));
    next_round_ = {};
    ScheduleSoon();
  });
}

void Scheduler::ScheduleOne(const std::shared_ptr<const RunnablePod>& pod) {
  // The room that victims make is kept for the Pods that preempted them.
  std::vector<kube::Key> reserved;
  for (const auto& [key, node] : nominated_nodes_) {
    std::shared_ptr<const RunnablePod> other = pods_.FindShared(key);
    if (other == pod || other->constraints->priority < pod->constraints->priority) continue;
    snapshot_.Place(std::move(other), node);
    reserved.push_back(key);
  }
  const Filters filters(snapshot_, *pod);
  const std::vector<const NodeInfo*> feasible = FindFeasibleNodes(*pod, filters);
  const std::string host = feasible.empty() ? "" : SelectHost(*pod, feasible).node->meta.key.name;
  if (feasible.empty()) HandleNoFit(*pod, filters);
  for (const kube::Key& key : reserved) snapshot_.Remove(key);
  if (!feasible.empty()) Bind(pod, host);
}

std::vector<const NodeInfo*> Scheduler::FindFeasibleNodes(const RunnablePod& pod,
                                                          const Filters& filters) {
  if (const auto nominated = nominated_nodes_.find(pod.meta.key);
      nominated != nominated_nodes_.end()) {
    const NodeInfo* node = snapshot_.FindNode(nominated->second);
    if (node != nullptr && filters.Pass(*node)) return {node};
  }
  const std::vector<const NodeInfo*>& nodes = snapshot_.Nodes();
  const std::size_t enough = EnoughFeasibleNodes(nodes.size());
  std::vector<const NodeInfo*> feasible;
  feasible.reserve(std::min(enough, nodes.size()));
  for (std::size_t tried = 0; tried < nodes.size() && feasible.size() < enough; ++tried) {
    if (next_start_ >= nodes.size()) next_start_ = 0;
    if (filters.Pass(*nodes[next_start_])) feasible.push_back(nodes[next_start_]);
    ++next_start_;
  }
  if (nodes.size() <= enough) next_start_ = 0;
  return feasible;
}

const NodeInfo& Scheduler::SelectHost(const RunnablePod& pod,
                                      const std::vector<const NodeInfo*>& nodes) {
  if (nodes.size() == 1) return *nodes[0];
  const std::vector<std::int64_t> scores =
      ScoreNodes(snapshot_, pod, ServiceSelectorOf(pod), nodes);
  std::size_t best = 0;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    if (scores[i] > scores[best] ||
        (scores[i] == scores[best] && nodes[i]->pod_count < nodes[best]->pod_count))
      best = i;
  }
  return *nodes[best];
}

// A controller's own selector is narrower than any Service's, so its Pods need none.
StringMap Scheduler::ServiceSelectorOf(const RunnablePod& pod) const {
  StringMap joined;
  if (!pod.replica_group.empty()) return joined;
  for (const auto& [key, service] : services_.objects()) {
    if (key.ns == pod.meta.key.ns && std::ranges::includes(pod.labels, service.labels))
      joined.insert(service.labels.begin(), service.labels.end());
  }
  return joined;
}

void Scheduler::HandleNoFit(const RunnablePod& pod, const Filters& filters) {
  const std::vector<const NodeInfo*>& nodes = snapshot_.Nodes();
  no_fit_messages_[pod.meta.key] = DescribeNoFit(nodes, filters);
  const bool may_preempt =
      pod.constraints->preempts && snapshot_.HasPriorityBelow(pod.constraints->priority);
  const auto rejects_all = [&filters](const NodeInfo* node) {
    return filters.RejectsAllAlike(*node);
  };
  queue_.MarkUnschedulable(
      pod, !may_preempt && nominated_nodes_.empty() && std::ranges::all_of(nodes, rejects_all));
  if (!AwaitsVictims(pod)) {
    nominated_nodes_.erase(pod.meta.key);
    if (may_preempt) Preempt(pod);
  }
  ReportUnschedulable(pod);
}

bool Scheduler::AwaitsVictims(const RunnablePod& pod) const {
  const auto nominated = nominated_nodes_.find(pod.meta.key);
  const NodeInfo* node =
      nominated != nominated_nodes_.end() ? snapshot_.FindNode(nominated->second) : nullptr;
  return node != nullptr && std::ranges::any_of(node->pods, [&](std::uint64_t sequence) {
           const RunnablePod& other = *snapshot_.pods().at(sequence).pod;
           return other.meta.deleting && other.constraints->priority < pod.constraints->priority;
         });
}

void Scheduler::Preempt(const RunnablePod& pod) {
  std::vector<const DisruptionBudget*> budgets;
  for (const auto& [key, budget] : budgets_.objects()) budgets.push_back(&budget);
  const std::optional<Preemption> preemption = DefaultPreemption(snapshot_, pod, budgets);
  if (!preemption) return;
  nominated_nodes_[pod.meta.key] = preemption->node;
  for (const Snapshot::PlacedPod& placed : preemption->victims) {
    const kube::Meta& victim = placed.pod->meta;
    if (victim.deleting) continue;
    // It counts as terminating from now on, so that no further victim is chosen meanwhile.
    auto terminating = std::make_shared<RunnablePod>(*placed.pod);
    terminating->meta.deleting = true;
    snapshot_.Place(std::move(terminating), placed.node);
    const kube::Request removal{.verb = kube::Verb::kDelete,
                                .resource = kube::kPods,
                                .key = victim.key,
                                .body = {{"preconditions", {{"uid", victim.uid}}}}};
    Send(DisruptionRequest(victim, "PreemptionByScheduler",
                           "preempted by the Pod " + pod.meta.key.ToString()),
         [this, removal](const kube::Reply& /*reply*/) { Send(removal, nullptr); });
  }
}

void Scheduler::Bind(const std::shared_ptr<const RunnablePod>& pod, const std::string& node) {
  const kube::Key& key = pod->meta.key;
  Forget(key);
  snapshot_.Place(pod, node);
  const NodeInfo& host = *snapshot_.FindNode(node);
  if (host.pod_count > 110 && !host.node->allocatable.contains("pods")) crowded_nodes_.insert(node);
  queue_.RetryAfterPlacement();
  bindings_paid_until_ = std::max(bindings_paid_until_, runtime_.Now()) + kTimePerBinding;
  Json binding = kube::NewObject({"", "v1", "bindings", "Binding"}, key);
  binding["metadata"]["uid"] = pod->meta.uid;
  binding["target"]["name"] = node;
  Send({kube::Verb::kCreate, kube::kPods, key, "binding", std::move(binding)},
       [this, key](const kube::Reply& reply) {
         const RunnablePod* unbound = pods_.Find(key);
         if (reply || !reply.error().IsTransient() || unbound == nullptr || !unbound->node.empty())
           return;
         snapshot_.Remove(key);
         OnWaitingPod(nullptr, *unbound);
       });
}

// If the write conflicts, the watch brings the newer version, and this runs again.
void Scheduler::ReportUnschedulable(const RunnablePod& pod) {
  const auto message = no_fit_messages_.find(pod.meta.key);
  if (message == no_fit_messages_.end()) return;
  const auto nominated = nominated_nodes_.find(pod.meta.key);
  const Json node = nominated != nominated_nodes_.end() ? Json(nominated->second) : Json();
  if (pod.unschedulable_message == message->second && pod.status["nominatedNodeName"] == node)
    return;
  if (pod.unschedulable_message.empty())
    Send(kube::CreateEventRequest(kube::kPods, pod.meta, {"FailedScheduling", message->second},
                                  "default-scheduler", runtime_.Now()),
         nullptr);
  Json patch;
  patch["metadata"]["resourceVersion"] = pod.meta.resource_version;
  patch["status"]["nominatedNodeName"] = node;
  patch["status"]["conditions"][0] = {{"type", "PodScheduled"},
                                      {"status", "False"},
                                      {"reason", "Unschedulable"},
                                      {"message", message->second}};
  Send({kube::Verb::kMergePatch, kube::kPods, pod.meta.key, "status", std::move(patch)}, nullptr);
}

void Scheduler::Send(kube::Request request, std::function<void(const kube::Reply&)> done) {
  const auto call = calls_.emplace(calls_.end());
  *call =
      api_.Send(std::move(request), [this, call, done = std::move(done)](const kube::Reply& reply) {
        if (done) done(reply);
        calls_.erase(call);
      });
}

}  // namespace scrim::fakes
