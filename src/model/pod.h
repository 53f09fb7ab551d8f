#pragma once

#include <string>
#include <vector>

#include "kube/meta.h"
#include "model/port.h"

namespace scrim::model {

enum class PodPhase { kPending, kRunning, kSucceeded, kFailed, kUnknown };

struct Pod {
  kube::Meta meta;
  StringMap labels;
  std::string node;
  StringMap node_selector;
  std::vector<Port> ports;  // Of all its containers.
  PodPhase phase = PodPhase::kPending;
  bool ready = false;
  Strings ips;  // At most one of each family.

  bool Finished() const { return phase == PodPhase::kSucceeded || phase == PodPhase::kFailed; }
};

Pod ReadPod(const Field& object);

}  // namespace scrim::model
