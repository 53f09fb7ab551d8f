#pragma once

#include <vector>

#include "gameserver/shared_informers.h"

namespace scrim::gameserver {

/// Agones's metrics on how servers fill the nodes. A node with a taint under `agones.dev/` is kept
/// for other work, and does not count.
class NodeMetrics : NonCopyable {
 public:
  /// The informers outlive it.
  NodeMetrics(Env env, const ServerInformer& servers, const NodeInformer& nodes);

  /// Only the leader reports, so that a sum over replicas is right.
  void SetReporting(bool reporting);

 private:
  std::vector<int> ServersOfEachNode() const;

  Env env_;
  const ServerInformer& servers_;
  const NodeInformer& nodes_;
  Timer sampling_;  // Set while it reports.
  Handle export_;
};

}  // namespace scrim::gameserver
