#pragma once

#include <map>
#include <string>

#include "base/env.h"
#include "model/game_server.h"

namespace scrim::gameserver {

/// Agones's metrics on GameServers. Only the leader reports, so that a sum over replicas is right.
class GameServerMetrics : NonCopyable {
 public:
  explicit GameServerMetrics(Env env);

  void OnServerChange(const model::GameServer* before, const model::GameServer* after);
  void SetReporting(bool reporting) { reporting_ = reporting; }

 private:
  struct Series {
    model::GameServerState state;
    std::string fleet;
    std::string ns;

    Metrics::Labels ToLabels() const;
    auto operator<=>(const Series&) const = default;
  };

  Env env_;
  bool reporting_ = false;
  std::map<Series, int> counts_;
  std::map<std::string, Time> state_entered_at_;  // By uid, if we saw the state begin.
  Handle export_;
};

}  // namespace scrim::gameserver
