#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "gateway/settings.h"
#include "naive_model.h"

// These draw from rapidcheck, so they work only inside a property. The pools are small, so that
// names and addresses often collide.
namespace scrim::tests {

inline const Strings kNames{
    "a", "a-b", "b-c", "c", "transport", "kuscia-handshake", "default-virtual-host"};
inline const Strings kNamespaces{"default", "c", "b-c", "master"};
inline const Strings kCallers{"alice", "Alice", "a.ice", "a|b", "(", ".*", "b", "default", "c"};

/// From 0 to `count - 1`.
int RandomBelow(int count);

template <typename T>
T OneOf(const std::vector<T>& pool) {
  return pool[RandomBelow(static_cast<int>(pool.size()))];
}

naive::GatewayFlags AnyFlags();
std::vector<naive::Pod> AnyPods(const naive::Service& service);
naive::Service AnyService(const std::string& ns, const std::string& name);
naive::ClusterSpec AnyCluster(const naive::GatewayFlags& flags);

enum class EndpointsLayout {
  kSlicePerPod,
  kScrambled,  // Pods share slices or appear in several, and everything is shuffled.
  kEndpoints,
};

std::vector<Json> ObjectsOf(const naive::ClusterSpec& cluster,
                            EndpointsLayout layout = EndpointsLayout::kSlicePerPod);
gateway::GatewaySettings SettingsOf(const naive::GatewayFlags& flags);

}  // namespace scrim::tests
