#include "fakes/cluster/scheduler/filters.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

/// Returns `passes`.
bool PassOrSay(bool passes, const char* reason, Strings* reasons) {
  if (!passes && reasons != nullptr) reasons->emplace_back(reason);
  return passes;
}

bool HasNoneAt(const std::vector<DomainCounts>& terms, const NodeInfo& node) {
  return std::ranges::none_of(terms,
                              [&node](const DomainCounts& term) { return term.At(node) > 0; });
}

}  // namespace

Filters::Filters(Snapshot& snapshot, const RunnablePod& pod) : pod_(*pod.constraints) {
  PrepareSpread(snapshot, pod);
  PrepareAffinity(snapshot, pod);
}

void Filters::PrepareSpread(Snapshot& snapshot, const RunnablePod& pod) {
  std::vector<const TopologyDomains*> all;
  all.reserve(pod_.required_spread.size());
  for (const SpreadConstraint& constraint : pod_.required_spread)
    all.push_back(&snapshot.DomainsOf(constraint.term.topology_key));
  for (std::size_t i = 0; i < all.size(); ++i) {
    const SpreadConstraint& constraint = pod_.required_spread[i];
    const std::vector<int>& on_node = snapshot.CountMatches(SpreadMatcher(constraint, pod));
    DomainCounts matches{all[i], std::vector<int>(all[i]->count)};
    std::vector<bool> eligible(all[i]->count);
    for (const NodeInfo* node : snapshot.Nodes()) {
      if (!IsInAllDomains(all, *node) || !CountsForSpread(constraint, pod_, *node)) continue;
      matches.counts[all[i]->of_node[node->index]] += on_node[node->index];
      eligible[all[i]->of_node[node->index]] = true;
    }
    int fewest = std::numeric_limits<int>::max();
    int domains = 0;
    for (std::size_t domain = 0; domain < eligible.size(); ++domain) {
      if (!eligible[domain]) continue;
      fewest = std::min(fewest, matches.counts[domain]);
      ++domains;
    }
    if (domains < std::max(constraint.min_domains, 1)) fewest = 0;
    const int itself = snapshot.Matches(PodMatcher({&constraint.term, 1}, pod), pod) ? 1 : 0;
    spread_.push_back(
        {std::move(matches), fewest + std::min(constraint.max_skew, 1 << 30) - itself});
  }
}

void Filters::PrepareAffinity(Snapshot& snapshot, const RunnablePod& pod) {
  if (!pod_.required_affinity.empty()) {
    const PodMatcher matcher(pod_.required_affinity, pod);
    starts_its_group_ = snapshot.Matches(matcher, pod);
    for (const PodAffinityTerm& term : pod_.required_affinity) {
      attracting_.push_back(
          SumByDomain(snapshot.DomainsOf(term.topology_key), snapshot.CountMatches(matcher)));
      if (std::ranges::any_of(attracting_.back().counts, [](int count) { return count > 0; }))
        starts_its_group_ = false;
    }
  }
  for (const PodAffinityTerm& term : pod_.required_anti_affinity) {
    avoided_.push_back(SumByDomain(snapshot.DomainsOf(term.topology_key),
                                   snapshot.CountMatches(PodMatcher({&term, 1}, pod))));
  }
  for (const auto& [id, held] : snapshot.held_terms()) {
    if (held.weight == 0 && snapshot.Matches(held.matcher, pod))
      repelling_.push_back(SumByDomain(snapshot.DomainsOf(held.topology_key), held.holders));
  }
}

bool Filters::NodeUnschedulable(const NodeInfo& node, Strings* reasons) const {
  return PassOrSay(!node.unschedulable || pod_.Tolerates({kUnschedulableTaint}),
                   "node(s) were unschedulable", reasons);
}

bool Filters::TaintToleration(const NodeInfo& node, Strings* reasons) const {
  const Taint* taint = node.tainted ? pod_.FindRepellingTaint(*node.node) : nullptr;
  if (taint != nullptr && reasons != nullptr)
    reasons->push_back(
        fmt::format("node(s) had untolerated taint {{{}: {}}}", taint->key, taint->value));
  return taint == nullptr;
}

bool Filters::NodeAffinity(const NodeInfo& node, Strings* reasons) const {
  return PassOrSay(!pod_.SelectsNodes() || pod_.Selects(*node.node),
                   "node(s) didn't match Pod's node affinity/selector", reasons);
}

bool Filters::NodePorts(const NodeInfo& node, Strings* reasons) const {
  const auto is_taken = [&node](const HostPortClaim& claim) {
    if (!claim.address.empty())
      return node.host_ports.contains({claim.port, claim.address}) ||
             node.host_ports.contains({claim.port, ""});
    const auto first = node.host_ports.lower_bound({claim.port, ""});
    return first != node.host_ports.end() && first->first == claim.port;
  };
  return PassOrSay(std::ranges::none_of(pod_.host_ports, is_taken),
                   "node(s) didn't have free ports for the requested pod ports", reasons);
}

bool Filters::NodeResourcesFit(const NodeInfo& node, Strings* reasons) const {
  bool fits = PassOrSay(node.pod_count < node.max_pods, "Too many pods", reasons);
  fits &= PassOrSay(pod_.cpu == 0 || pod_.cpu <= node.allocatable_cpu - node.cpu,
                    "Insufficient cpu", reasons);
  fits &= PassOrSay(pod_.memory == 0 || pod_.memory <= node.allocatable_memory - node.memory,
                    "Insufficient memory", reasons);
  for (const auto& [name, amount] : pod_.other_requests) {
    const ResourceList& allocatable = node.node->allocatable;
    if (!allocatable.contains(name) && !IsExtendedResource(name)) continue;
    if (amount <= AmountOf(allocatable, name) - AmountOf(node.other_requests, name)) continue;
    fits = false;
    if (reasons != nullptr) reasons->push_back("Insufficient " + name);
  }
  return fits;
}

bool Filters::PodTopologySpread(const NodeInfo& node, Strings* reasons) const {
  return std::ranges::all_of(spread_, [&](const Spread& spread) {
    return PassOrSay(
               spread.matches.Covers(node),
               "node(s) didn't match pod topology spread constraints (missing required label)",
               reasons) &&
           PassOrSay(spread.matches.At(node) <= spread.most_allowed,
                     "node(s) didn't match pod topology spread constraints", reasons);
  });
}

bool Filters::InterPodAffinity(const NodeInfo& node, Strings* reasons) const {
  const auto attracts = [&](const DomainCounts& term) {
    return term.Covers(node) && (starts_its_group_ || term.At(node) > 0);
  };
  return PassOrSay(std::ranges::all_of(attracting_, attracts),
                   "node(s) didn't match pod affinity rules", reasons) &&
         PassOrSay(HasNoneAt(avoided_, node), "node(s) didn't match pod anti-affinity rules",
                   reasons) &&
         PassOrSay(HasNoneAt(repelling_, node),
                   "node(s) didn't satisfy existing pods anti-affinity rules", reasons);
}

// Flattened, since a large cluster runs this for hundreds of nodes a Pod.
[[gnu::flatten]] bool Filters::Pass(const NodeInfo& node) const { return RunAll(node, nullptr); }

bool Filters::RunAll(const NodeInfo& node, Strings* reasons) const {
  return NodeUnschedulable(node, reasons) && TaintToleration(node, reasons) &&
         NodeAffinity(node, reasons) && NodePorts(node, reasons) &&
         NodeResourcesFit(node, reasons) && PodTopologySpread(node, reasons) &&
         InterPodAffinity(node, reasons);
}

Strings Filters::ReasonsAgainst(const NodeInfo& node) const {
  Strings reasons;
  RunAll(node, &reasons);
  return reasons;
}

bool Filters::IsRuledOut(const NodeInfo& node) const {
  return !NodeUnschedulable(node, nullptr) || !TaintToleration(node, nullptr) ||
         !NodeAffinity(node, nullptr);
}

}  // namespace scrim::fakes
