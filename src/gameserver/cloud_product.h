#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gameserver/port_allocator.h"
#include "kube/violation.h"
#include "model/game_pod.h"

namespace scrim::gameserver {

/// The behaviour that differs between kinds of cluster. The defaults suit plain Kubernetes.
class CloudProduct : NonCopyable {
 public:
  virtual ~CloudProduct() = default;

  /// What the product forbids in a spec. `path` is the field path of the spec.
  virtual kube::Violations Validate(const model::GameServerSpec& /*spec*/,
                                    const std::string& /*path*/) const {
    return {};
  }

  /// Makes the product's changes to a Pod that is otherwise built.
  virtual void MutatePod(const model::GameServerSpec& /*spec*/, Json& /*pod*/) const {}

  /// Marks the Pod for the cluster autoscaler and disruption budget, unless its template does.
  virtual void SetEviction(model::Eviction eviction, Json& pod) const;

  virtual std::unique_ptr<PortAllocator> NewPortAllocator(const PortRanges& ranges) const {
    return std::make_unique<LeastUsedPorts>(ranges);
  }

  /// Copies the host ports that the cluster chose, just before they are first published.
  virtual Result<void> SyncPorts(const model::GamePod& /*pod*/,
                                 model::GameServer& /*server*/) const {
    return {};
  }

  /// Whether a Pod that finds no free host port will get a new node.
  virtual bool WaitsOnFreePorts() const { return false; }
};

/// Each file `products/NAME.cc` defines `products::NAME::Describe()`, and the build lists them.
struct ProductRegistration {
  std::string name;

  /// MutatingWebhookConfigurations that exist only in such a cluster.
  Strings identifying_webhooks;
  const CloudProduct* product = nullptr;
};

inline constexpr const char* kDetectProduct = "auto";
inline constexpr const char* kGenericProduct = "generic";

const std::vector<ProductRegistration>& AllProducts();

/// Fails with `unknown cloud product: "x"`.
Result<const ProductRegistration*> FindProduct(const std::string& name);

}  // namespace scrim::gameserver
