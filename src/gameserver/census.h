#pragma once

#include <map>
#include <string>

#include "base/env.h"
#include "model/game_server.h"

namespace scrim::gameserver {

/// Agones's metrics on GameServers. Only the leader reports, so that a sum over replicas is right.
class Census {
 public:
  explicit Census(Env env) : env_(env) {}

  void Note(const model::GameServer* before, const model::GameServer* after);
  void SetReporting(bool reporting);

 private:
  void Count(const Metrics::Labels& labels, int change);

  Env env_;
  bool reporting_ = false;
  std::map<Metrics::Labels, int> counts_;
  std::map<std::string, Time> entered_;  // By uid, for states whose start we saw.
};

}  // namespace scrim::gameserver
