#pragma once

#include <optional>

#include "kube/informer.h"
#include "model/game_server.h"
#include "model/node.h"

namespace scrim::gameserver {

using Servers = kube::Informer<model::GameServer>;
using Nodes = kube::Informer<model::Node>;

/// The caches that several components of one process read. Each starts when it is first asked for.
class Caches : Pinned {
 public:
  Caches(Env env, kube::Api& api) : env_(env), api_(api) {}

  Servers& servers() { return Started(servers_, model::kGameServers, model::ReadGameServer); }
  Nodes& nodes() { return Started(nodes_, kube::kNodes, model::ReadNode); }

 private:
  template <typename T>
  kube::Informer<T>& Started(std::optional<kube::Informer<T>>& cache,
                             const kube::Resource& resource, T (*read)(const Field&)) {
    return cache ? *cache : cache.emplace(env_, api_, std::vector<kube::Scope>{{resource}}, read);
  }

  Env env_;
  kube::Api& api_;
  std::optional<Servers> servers_;
  std::optional<Nodes> nodes_;
};

}  // namespace scrim::gameserver
