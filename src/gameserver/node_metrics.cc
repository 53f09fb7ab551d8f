#include "gameserver/node_metrics.h"

namespace scrim::gameserver {
namespace {

constexpr Duration kSamplePeriod = 15s;

// A dashboard's quantiles interpolate within a bucket, so each ends just above a whole number.
constexpr auto kServersOfNodeBounds = [] {
  std::array<double, 27> bounds{0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,  11,  12, 13,
                                14, 15, 16, 32, 40, 50, 60, 70, 80, 90, 100, 110, 120};
  constexpr double kSteps = 100000;  // A division gives the same number as its decimal text.
  for (double& bound : bounds) bound = (bound * kSteps + 1) / kSteps;
  return bounds;
}();

constexpr Gauge kNodeCount{"agones_nodes_count", "Nodes without GameServers, and with them."};
constexpr Histogram kServersOfNode{.name = "agones_gameservers_node_count",
                                   .help = "GameServers on each node, sampled every 15s.",
                                   .listed_bounds = kServersOfNodeBounds};

}  // namespace

NodeMetrics::NodeMetrics(Env env, const ServerInformer& servers, const NodeInformer& nodes)
    : env_(env), servers_(servers), nodes_(nodes), export_(env.metrics.BeforeExport([this] {
        env_.metrics.Clear(kNodeCount);
        if (!sampling_) return;
        const std::vector<int> counts = ServersOfEachNode();
        const auto empty = static_cast<double>(std::ranges::count(counts, 0));
        env_.metrics.Set(kNodeCount, empty, {{"empty", "true"}});
        env_.metrics.Set(kNodeCount, static_cast<double>(counts.size()) - empty,
                         {{"empty", "false"}});
      })) {}

void NodeMetrics::SetReporting(bool reporting) {
  sampling_ = {};
  if (!reporting) return;
  sampling_ = env_.runtime.Every(kSamplePeriod, [this] {
    for (const int count : ServersOfEachNode()) env_.metrics.Observe(kServersOfNode, count);
  });
}

std::vector<int> NodeMetrics::ServersOfEachNode() const {
  std::map<std::string_view, int> by_node;
  for (const auto& [key, server] : servers_.objects()) ++by_node[server.status.node];
  const auto is_reserved = [](const std::string& key) { return key.starts_with("agones.dev/"); };
  std::vector<int> counts;
  for (const auto& [key, node] : nodes_.objects()) {
    if (std::ranges::none_of(node.taint_keys, is_reserved)) counts.push_back(by_node[key.name]);
  }
  return counts;
}

}  // namespace scrim::gameserver
