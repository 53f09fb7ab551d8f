#include "fakes/cluster/scheduler/scores.h"

#include <algorithm>
#include <cmath>

#include "fakes/cluster/scheduler/topology.h"

namespace scrim::fakes {
namespace {

constexpr std::int64_t kMaxScore = 100;

struct ScoreInput {
  Snapshot& snapshot;
  const RunnablePod& pod;
  const PodConstraints& needs;
  const StringMap& service_selector;
  const std::vector<const NodeInfo*>& nodes;
};

/// One for each node, from 0 to 100. Empty if the plugin has nothing to say of this Pod.
using NodeScores = std::vector<std::int64_t>;

template <typename Score>
NodeScores ScoreEach(const ScoreInput& input, Score score) {
  NodeScores scores(input.nodes.size());
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = score(*input.nodes[i]);
  return scores;
}

NodeScores ScaledToHighest(NodeScores scores) {
  const std::int64_t highest = std::ranges::max(scores);
  if (highest == 0) return {};
  for (std::int64_t& score : scores) score = kMaxScore * score / highest;
  return scores;
}

NodeScores TaintToleration(const ScoreInput& input) {
  const auto repels = [&](const Taint& taint) {
    return taint.effect == TaintEffect::kPreferNoSchedule && !input.needs.Tolerates(taint);
  };
  NodeScores scores = ScaledToHighest(ScoreEach(input, [&](const NodeInfo& node) {
    return node.tainted ? std::ranges::count_if(node.node->taints, repels) : 0;
  }));
  for (std::int64_t& score : scores) score = kMaxScore - score;
  return scores;
}

NodeScores NodeAffinity(const ScoreInput& input) {
  if (input.needs.preferred_nodes.empty()) return {};
  return ScaledToHighest(ScoreEach(input, [&](const NodeInfo& node) {
    int sum = 0;
    for (const NodeSelectorTerm& term : input.needs.preferred_nodes)
      sum += term.Matches(*node.node) ? term.weight : 0;
    return sum;
  }));
}

NodeScores InterPodAffinity(const ScoreInput& input) {
  Snapshot& snapshot = input.snapshot;
  std::vector<std::pair<std::int64_t, DomainCounts>> weighted;
  weighted.reserve(input.needs.preferred_pods.size());
  for (const PodAffinityTerm& term : input.needs.preferred_pods) {
    weighted.emplace_back(term.weight,
                          SumByDomain(snapshot.DomainsOf(term.topology_key),
                                      snapshot.CountMatches(PodMatcher({&term, 1}, input.pod))));
  }
  for (const auto& [id, held] : snapshot.held_terms()) {
    if (held.weight != 0 && snapshot.Matches(held.matcher, input.pod))
      weighted.emplace_back(held.weight,
                            SumByDomain(snapshot.DomainsOf(held.topology_key), held.holders));
  }
  if (weighted.empty()) return {};
  NodeScores scores = ScoreEach(input, [&](const NodeInfo& node) {
    std::int64_t sum = 0;
    for (const auto& [weight, pods] : weighted) sum += weight * pods.At(node);
    return sum;
  });
  const auto [lowest, highest] = std::ranges::minmax(scores);
  if (lowest == highest) return {};
  for (std::int64_t& score : scores)
    score = static_cast<std::int64_t>(
        kMaxScore * (static_cast<double>(score - lowest) / static_cast<double>(highest - lowest)));
  return scores;
}

/// What a Pod without constraints of its own gets, if it has a controller or a Service.
std::vector<SpreadConstraint> DefaultSpread(const ScoreInput& input) {
  if (input.pod.replica_group.empty() && input.service_selector.empty()) return {};
  const kube::Selector selector = kube::Selector::Of(input.service_selector);
  return {{{.selector = selector, .topology_key = kHostnameLabel}, 3},
          {{.selector = selector, .topology_key = "topology.kubernetes.io/zone"}, 5}};
}

/// Adds each node's matching Pods to `crowding`, weighted by the number of domains to choose from.
void AddCrowding(const ScoreInput& input, const SpreadConstraint& constraint,
                 const PodMatcher& matcher, std::span<const TopologyDomains* const> required,
                 std::vector<double>& crowding) {
  const TopologyDomains& domains = input.snapshot.DomainsOf(constraint.term.topology_key);
  if (domains.count == 0) return;
  const std::vector<int>& on_node = input.snapshot.CountMatches(matcher);
  DomainCounts matches{&domains, std::vector<int>(domains.count)};
  for (const NodeInfo* node : input.snapshot.Nodes()) {
    if (on_node[node->index] > 0 && matches.Covers(*node) && IsInAllDomains(required, *node) &&
        CountsForSpread(constraint, input.needs, *node))
      matches.counts[domains.of_node[node->index]] += on_node[node->index];
  }
  std::vector<char> offered(domains.count +
                            1);  // The first stands for the nodes without the label.
  for (const NodeInfo* node : input.nodes) {
    if (IsInAllDomains(required, *node)) offered[domains.of_node[node->index] + 1] = 1;
  }
  const double weight = std::log(static_cast<double>(std::ranges::count(offered, 1) + 2));
  for (std::size_t i = 0; i < crowding.size(); ++i) {
    if (matches.Covers(*input.nodes[i]))
      crowding[i] += matches.At(*input.nodes[i]) * weight + (constraint.max_skew - 1);
  }
}

NodeScores PodTopologySpread(const ScoreInput& input) {
  const bool by_default =
      input.needs.preferred_spread.empty() && input.needs.required_spread.empty();
  const std::vector<SpreadConstraint> constraints =
      by_default ? DefaultSpread(input) : input.needs.preferred_spread;
  if (constraints.empty()) return {};
  std::vector<const TopologyDomains*> required;  // A node that lacks one of these labels scores 0.
  required.reserve(constraints.size());
  for (const SpreadConstraint& constraint : input.needs.preferred_spread)
    required.push_back(&input.snapshot.DomainsOf(constraint.term.topology_key));
  std::vector<double> crowding(input.nodes.size());
  for (const SpreadConstraint& constraint : constraints) {
    const PodMatcher matcher = by_default && !input.pod.replica_group.empty()
                                   ? PodMatcher::OfReplicas(input.pod).WithoutTerminating()
                                   : SpreadMatcher(constraint, input.pod);
    AddCrowding(input, constraint, matcher, required, crowding);
  }
  NodeScores scores(crowding.size(), -1);
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  std::int64_t highest = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (!IsInAllDomains(required, *input.nodes[i])) continue;
    scores[i] = std::llround(crowding[i]);
    lowest = std::min(lowest, scores[i]);
    highest = std::max(highest, scores[i]);
  }
  for (std::int64_t& score : scores) {
    if (score < 0) {
      score = 0;
    } else {
      score = highest == 0 ? kMaxScore : kMaxScore * (highest + lowest - score) / highest;
    }
  }
  return scores;
}

/// At most 1. Nothing for a resource that the node has none of.
std::optional<double> UsedShare(std::int64_t requested, std::int64_t allocatable) {
  if (allocatable == 0) return std::nullopt;
  if (allocatable == kNoLimit) return 0;
  return std::min(1.0, static_cast<double>(requested) / static_cast<double>(allocatable));
}

/// With its default strategy, LeastAllocated.
NodeScores NodeResourcesFit(const ScoreInput& input) {
  const auto free_percent = [](std::int64_t requested, std::int64_t allocatable) -> std::int64_t {
    if (allocatable == kNoLimit) return kMaxScore;
    if (requested >= allocatable) return 0;
    return static_cast<std::int64_t>(static_cast<double>(allocatable - requested) * kMaxScore /
                                     static_cast<double>(allocatable));
  };
  return ScoreEach(input, [&](const NodeInfo& node) {
    const std::int64_t sum =
        free_percent(node.scored_cpu + input.needs.scored_cpu, node.allocatable_cpu) +
        free_percent(node.scored_memory + input.needs.scored_memory, node.allocatable_memory);
    return node.allocatable_cpu != 0 && node.allocatable_memory != 0 ? sum / 2 : sum;
  });
}

NodeScores NodeResourcesBalancedAllocation(const ScoreInput& input) {
  if (input.needs.cpu == 0 && input.needs.memory == 0) return {};
  return ScoreEach(input, [&](const NodeInfo& node) {
    const auto cpu = UsedShare(node.cpu + input.needs.cpu, node.allocatable_cpu);
    const auto memory = UsedShare(node.memory + input.needs.memory, node.allocatable_memory);
    const double deviation = cpu && memory ? std::abs(*cpu - *memory) / 2 : 0;
    return static_cast<std::int64_t>((1 - deviation) * kMaxScore);
  });
}

NodeScores ImageLocality(const ScoreInput& input) {
  if (!input.snapshot.knows_images()) return {};
  constexpr double kMebibyte = 1 << 20;
  const double least = 23 * kMebibyte;
  const double most = 1000 * kMebibyte * static_cast<double>(input.needs.images.size());
  const auto node_count = static_cast<double>(input.snapshot.Nodes().size());
  return ScoreEach(input, [&](const NodeInfo& node) {
    double bytes = 0;
    for (const std::string& given : input.needs.images) {
      const bool tagged = Split(given, '/').back().find(':') != std::string::npos;
      const auto image = node.node->image_sizes.find(tagged ? given : given + ":latest");
      if (image != node.node->image_sizes.end())
        bytes += static_cast<double>(image->second) * input.snapshot.NodesWithImage(image->first) /
                 node_count;
    }
    return static_cast<std::int64_t>(kMaxScore * (std::clamp(bytes, least, most) - least) /
                                     (most - least));
  });
}

}  // namespace

std::vector<std::int64_t> ScoreNodes(Snapshot& snapshot, const RunnablePod& pod,
                                     const StringMap& service_selector,
                                     const std::vector<const NodeInfo*>& nodes) {
  struct WeightedPlugin {
    NodeScores (*score)(const ScoreInput&);
    int weight;
  };
  constexpr std::array<WeightedPlugin, 7> kPlugins{{{TaintToleration, 3},
                                                    {NodeAffinity, 2},
                                                    {InterPodAffinity, 2},
                                                    {PodTopologySpread, 2},
                                                    {NodeResourcesFit, 1},
                                                    {NodeResourcesBalancedAllocation, 1},
                                                    {ImageLocality, 1}}};
  const ScoreInput input{snapshot, pod, *pod.constraints, service_selector, nodes};
  NodeScores totals(nodes.size());
  for (const WeightedPlugin& plugin : kPlugins) {
    const NodeScores scores = plugin.score(input);
    for (std::size_t i = 0; i < scores.size(); ++i) totals[i] += plugin.weight * scores[i];
  }
  return totals;
}

}  // namespace scrim::fakes
