#pragma once

#include <cstdint>
#include <optional>

#include "kube/meta.h"

namespace scrim::model {

struct Node {
  kube::Meta meta;
  StringMap labels;
  bool ready = true;  // A Node that reports no condition counts as ready.
  bool unschedulable = false;
  std::optional<std::int64_t> max_pods;
};

Node ReadNode(const Field& object);

}  // namespace scrim::model
