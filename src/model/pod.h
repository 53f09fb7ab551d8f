#pragma once

#include <set>
#include <string>
#include <vector>

#include "kube/meta.h"
#include "model/port.h"

namespace scrim::model {

enum class PodPhase { kPending, kRunning, kSucceeded, kFailed, kUnknown };
enum class RestartPolicy { kAlways, kOnFailure, kNever };

constexpr bool IsFinished(PodPhase phase) {
  return phase == PodPhase::kSucceeded || phase == PodPhase::kFailed;
}

constexpr bool Restarts(RestartPolicy policy, int exit_code) {
  return policy == RestartPolicy::kAlways ||
         (policy == RestartPolicy::kOnFailure && exit_code != 0);
}

struct Pod {
  kube::Meta meta;
  StringMap labels;
  std::string node;
  std::vector<Port> ports;    // Of all its containers.
  std::set<Port> host_ports;  // Without names.
  RestartPolicy restart_policy = RestartPolicy::kAlways;
  PodPhase phase = PodPhase::kPending;
  std::string unschedulable_message;  // From the scheduler's condition.
  bool ready = false;
  Strings ips;  // At most one of each family.

  bool Finished() const { return IsFinished(phase); }
};

Pod ReadPod(const Field& object);

}  // namespace scrim::model
