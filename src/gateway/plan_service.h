#pragma once

#include <functional>
#include <vector>

#include "gateway/backend.h"
#include "gateway/settings.h"
#include "model/endpoints.h"
#include "model/service.h"

namespace scrim::gateway {

/// Under `--master`, Services in the home namespace are also reachable as `<name>.master.svc`.
inline constexpr const char* kMasterNamespace = "master";

/// What a Service's plan depends on besides the Service.
struct ServiceContext {
  std::vector<const model::Endpoints*> endpoints;  // In any order.

  /// Null for a node that is not known.
  std::function<const StringMap*(const std::string& node)> node_labels;

  /// Whether a watched Service of this name is in the namespace `master`.
  bool master_name_taken = false;
};

ServicePlan PlanService(const model::Service& service, const ServiceContext& context,
                        const GatewaySettings& settings);

}  // namespace scrim::gateway
