#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "gateway/settings.h"
#include "model.h"

// Draws from rapidcheck, so these work only inside a property. The pools are small, so that names
// and addresses often meet.
namespace scrim::tests {

inline const Strings kNames{
    "a", "a-b", "b-c", "c", "transport", "kuscia-handshake", "default-virtual-host"};
inline const Strings kNamespaces{"default", "c", "b-c", "master"};
inline const Strings kCallers{"alice", "Alice", "a.ice", "a|b", "(", ".*", "b", "default", "c"};

/// From 0 to `count - 1`.
int Below(int count);

template <typename T>
T OneOf(const std::vector<T>& pool) {
  return pool[Below(static_cast<int>(pool.size()))];
}

naive::Flags AnyFlags();
std::vector<naive::Pod> AnyPods(const naive::Service& service);
naive::Service AnyService(const std::string& ns, const std::string& name);
naive::Cluster AnyCluster(const naive::Flags& flags);

enum class Layout {
  kSlicePerPod,
  kScrambled,  // Pods share slices or stand in several, and everything is shuffled.
  kEndpoints,
};

std::vector<Json> ObjectsOf(const naive::Cluster& cluster, Layout layout = Layout::kSlicePerPod);
gateway::Settings SettingsOf(const naive::Flags& flags);

}  // namespace scrim::tests
