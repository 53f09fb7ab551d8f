#pragma once

#include <optional>

#include "kube/informer.h"
#include "model/game_server.h"
#include "model/node.h"

namespace scrim::gameserver {

using ServerInformer = kube::Informer<model::GameServer>;
using NodeInformer = kube::Informer<model::Node>;

/// The informers that several components of one process read. Each starts on first use.
class SharedInformers : NonCopyable {
 public:
  SharedInformers(Env env, kube::Api& api) : env_(env), api_(api) {}

  ServerInformer& servers() {
    return GetOrStart(servers_, model::kGameServers, model::ReadGameServer);
  }
  NodeInformer& nodes() { return GetOrStart(nodes_, kube::kNodes, model::ReadNode); }

 private:
  template <typename T>
  kube::Informer<T>& GetOrStart(std::optional<kube::Informer<T>>& cache,
                                const kube::Resource& resource, T (*read)(const Field&)) {
    return cache ? *cache : cache.emplace(env_, api_, std::vector<kube::Scope>{{resource}}, read);
  }

  Env env_;
  kube::Api& api_;
  std::optional<ServerInformer> servers_;
  std::optional<NodeInformer> nodes_;
};

}  // namespace scrim::gameserver
