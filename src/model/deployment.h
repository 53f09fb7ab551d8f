#pragma once

#include "kube/meta.h"
#include "kube/selector.h"

namespace scrim::model {

struct Deployment {
  kube::Meta meta;
  int generation = 0;
  int replicas = 1;
  kube::Selector selector;
  bool recreate = false;  // Old Pods go before new ones come.
  Json pod_template;
};

Deployment ReadDeployment(const Field& object);

}  // namespace scrim::model
