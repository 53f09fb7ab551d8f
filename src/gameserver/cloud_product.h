#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gameserver/port_allocator.h"
#include "kube/violation.h"
#include "model/game_pod.h"

namespace scrim::gameserver {

/// All that differs between kinds of cluster. Each hook starts as plain Kubernetes needs it.
class CloudProduct : Pinned {
 public:
  virtual ~CloudProduct() = default;

  /// What the product forbids of a spec. `path` leads to the spec.
  virtual kube::Violations Validate(const model::GameServerSpec& /*spec*/,
                                    const std::string& /*path*/) const {
    return {};
  }

  /// The last changes to a new Pod.
  virtual void MutatePod(const model::GameServerSpec& /*spec*/, Json& /*pod*/) const {}

  /// Tells the cluster autoscaler and the disruption budget. What the template says stays.
  virtual void SetEviction(model::Eviction eviction, Json& pod) const;

  virtual std::unique_ptr<PortAllocator> NewPortAllocator(const PortRanges& ranges) const {
    return std::make_unique<LeastUsedPorts>(ranges);
  }

  /// Takes over the host ports that the cluster chose, just before they are first published.
  virtual Result<void> SyncPorts(const model::GamePod& /*pod*/,
                                 model::GameServer& /*server*/) const {
    return {};
  }

  /// Whether a Pod that finds no free host port will get a new node.
  virtual bool WaitsOnFreePorts() const { return false; }
};

/// Each file `products/NAME.cc` defines `products::NAME::Describe()`, and the build lists them.
struct ProductListing {
  std::string name;

  /// MutatingWebhookConfigurations that exist only in such a cluster.
  Strings telltale_webhooks;
  const CloudProduct* product = nullptr;
};

inline constexpr const char* kDetectProduct = "auto";
inline constexpr const char* kGenericProduct = "generic";

const std::vector<ProductListing>& AllProducts();

/// Fails with `unknown cloud product: "x"`.
Result<const ProductListing*> FindProduct(const std::string& name);

}  // namespace scrim::gameserver
