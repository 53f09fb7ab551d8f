#include "fakes/cluster/scheduler/snapshot.h"

namespace scrim::fakes {
namespace {

/// Each placement is compared with this many matchers at most. Others are counted again.
constexpr std::size_t kMaxMatchCounts = 64;

std::int64_t LimitOf(const SchedulableNode& node, std::string_view resource) {
  return node.allocatable.contains(resource) ? AmountOf(node.allocatable, resource) : kNoLimit;
}

template <typename Key>
void AddToCount(std::map<Key, int>& counts, const Key& key, int amount) {
  counts[key] += amount;
  if (counts[key] == 0) counts.erase(key);
}

}  // namespace

NodeInfo& Snapshot::SlotOf(const std::string& name) {
  if (const auto known = slots_by_name_.find(name); known != slots_by_name_.end())
    return slots_[known->second];
  if (free_slots_.empty()) {
    free_slots_.push_back(slots_.size());
    slots_.push_back({.index = slots_.size()});
    for (auto& [id, counts] : match_counts_) counts.on_node.push_back(0);
    for (auto& [id, term] : held_terms_) term.holders.push_back(0);
  }
  slots_by_name_[name] = free_slots_.back();
  free_slots_.pop_back();
  nodes_.reset();
  domains_.clear();
  return slots_[slots_by_name_[name]];
}

void Snapshot::FreeSlotIfUnused(const std::string& name) {
  const NodeInfo& info = SlotOf(name);
  if (info.node != nullptr || info.pod_count > 0) return;
  free_slots_.push_back(info.index);
  slots_by_name_.erase(name);
}

void Snapshot::SetNode(const std::string& name, std::shared_ptr<const SchedulableNode> node) {
  NodeInfo& info = SlotOf(name);
  if (info.node != nullptr) {
    for (const auto& [image, size] : info.node->image_sizes) AddToCount(nodes_by_image_, image, -1);
  }
  info.node = std::move(node);
  nodes_.reset();
  domains_.clear();
  if (info.node == nullptr) return FreeSlotIfUnused(name);
  for (const auto& [image, size] : info.node->image_sizes) AddToCount(nodes_by_image_, image, 1);
  info.allocatable_cpu = LimitOf(*info.node, "cpu");
  info.allocatable_memory = LimitOf(*info.node, "memory");
  info.max_pods = LimitOf(*info.node, "pods") / 1000;
  info.unschedulable = info.node->unschedulable;
  info.tainted = !info.node->taints.empty();
}

bool Snapshot::Place(std::shared_ptr<const RunnablePod> pod, const std::string& node) {
  const auto known = sequences_.find(pod->meta.key);
  if (known == sequences_.end()) {
    Restore({std::move(pod), node, next_sequence_++});
    return true;
  }
  PlacedPod& placed = pods_.at(known->second);
  // What the counts take from a Pod's spec cannot change.
  if (placed.node == node && placed.pod->labels == pod->labels &&
      placed.pod->meta.deleting == pod->meta.deleting &&
      placed.pod->replica_group == pod->replica_group) {
    placed.pod = std::move(pod);
    return false;
  }
  const std::uint64_t sequence = placed.sequence;
  Remove(pod->meta.key);
  Restore({std::move(pod), node, sequence});
  return true;
}

void Snapshot::Restore(PlacedPod placed) {
  Count(placed, 1);
  sequences_[placed.pod->meta.key] = placed.sequence;
  unindexed_.insert(placed.sequence);
  pods_[placed.sequence] = std::move(placed);
}

std::optional<Snapshot::PlacedPod> Snapshot::Remove(const kube::Key& pod) {
  const auto known = sequences_.extract(pod);
  if (!known) return std::nullopt;
  PlacedPod placed = std::move(pods_.extract(known.mapped()).mapped());
  Count(placed, -1);
  FreeSlotIfUnused(placed.node);
  if (unindexed_.erase(placed.sequence) > 0) return placed;
  for (const std::string& term : PodMatcher::IndexTermsOf(*placed.pod))
    pods_by_term_.Remove(term, placed.sequence);
  return placed;
}

void Snapshot::Count(const PlacedPod& placed, int sign) {
  const RunnablePod& pod = *placed.pod;
  const PodConstraints& needs = *pod.constraints;
  NodeInfo& node = SlotOf(placed.node);
  node.pod_count += sign;
  node.cpu += sign * needs.cpu;
  node.memory += sign * needs.memory;
  node.scored_cpu += sign * needs.scored_cpu;
  node.scored_memory += sign * needs.scored_memory;
  for (const auto& [name, amount] : needs.other_requests)
    node.other_requests[name] += sign * amount;
  if (sign > 0) {
    node.pods.insert(placed.sequence);
    for (const auto& [port, address] : needs.host_ports) node.host_ports.emplace(port, address);
  } else {
    node.pods.erase(placed.sequence);
    for (const auto& [port, address] : needs.host_ports) node.host_ports.extract({port, address});
  }
  AddToCount(pods_by_priority_, needs.priority, sign);
  for (auto& [id, counts] : match_counts_)
    counts.on_node[node.index] += Matches(counts.matcher, pod) ? sign : 0;
  // kube-scheduler's hardPodAffinityWeight is 1.
  for (const PodAffinityTerm& term : needs.required_affinity)
    CountHeldTerm(term, 1, pod, node, sign);
  for (const PodAffinityTerm& term : needs.required_anti_affinity)
    CountHeldTerm(term, 0, pod, node, sign);
  for (const PodAffinityTerm& term : needs.preferred_pods)
    CountHeldTerm(term, term.weight, pod, node, sign);
}

void Snapshot::CountHeldTerm(const PodAffinityTerm& term, int weight, const RunnablePod& holder,
                             const NodeInfo& node, int sign) {
  PodMatcher matcher({&term, 1}, holder);
  const std::string id = fmt::format("{} {} {}", weight, term.topology_key, matcher.id());
  const auto entry =
      held_terms_.try_emplace(id, HeldTerm{std::move(matcher), term.topology_key, weight}).first;
  HeldTerm& held = entry->second;
  held.holders.resize(slots_.size());
  held.holders[node.index] += sign;
  held.total += sign;
  if (held.total == 0) held_terms_.erase(entry);
}

const std::vector<const NodeInfo*>& Snapshot::Nodes() {
  if (nodes_) return *nodes_;
  nodes_.emplace();
  for (const auto& [name, index] : slots_by_name_) {
    if (slots_[index].node != nullptr) nodes_->push_back(&slots_[index]);
  }
  return *nodes_;
}

const NodeInfo* Snapshot::FindNode(const std::string& name) const {
  const auto found = slots_by_name_.find(name);
  const bool exists = found != slots_by_name_.end() && slots_[found->second].node != nullptr;
  return exists ? &slots_[found->second] : nullptr;
}

const TopologyDomains& Snapshot::DomainsOf(const std::string& label) {
  const auto [entry, is_new] = domains_.try_emplace(label);
  TopologyDomains& domains = entry->second;
  if (!is_new) return domains;
  domains.of_node.assign(slots_.size(), TopologyDomains::kNone);
  std::map<std::string_view, int> numbers;
  for (const NodeInfo* info : Nodes()) {
    const auto value = info->node->labels.find(label);
    if (value == info->node->labels.end()) continue;
    domains.of_node[info->index] = numbers.try_emplace(value->second, domains.count).first->second;
    domains.count = static_cast<int>(numbers.size());
  }
  return domains;
}

void Snapshot::IndexNewPods() {
  for (const std::uint64_t sequence : std::exchange(unindexed_, {})) {
    for (const std::string& term : PodMatcher::IndexTermsOf(*pods_.at(sequence).pod))
      pods_by_term_.Add(term, sequence);
  }
}

const std::vector<int>& Snapshot::CountMatches(const PodMatcher& matcher) {
  if (const auto known = match_counts_.find(matcher.id()); known != match_counts_.end())
    return known->second.on_node;
  if (match_counts_.size() == kMaxMatchCounts) match_counts_.clear();
  IndexNewPods();
  std::vector<int> on_node(slots_.size());
  for (const std::uint64_t sequence : pods_by_term_.Find(matcher.index_term())) {
    const PlacedPod& placed = pods_.at(sequence);
    on_node[slots_by_name_.at(placed.node)] += Matches(matcher, *placed.pod) ? 1 : 0;
  }
  return match_counts_.emplace(matcher.id(), MatchCounts{matcher, std::move(on_node)})
      .first->second.on_node;
}

int Snapshot::NodesWithImage(const std::string& image) const {
  const auto found = nodes_by_image_.find(image);
  return found == nodes_by_image_.end() ? 0 : found->second;
}

}  // namespace scrim::fakes
