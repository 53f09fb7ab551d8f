#pragma once

#include <deque>
#include <functional>

#include "base/backoff.h"
#include "base/env.h"
#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

/// Finds the cloud product that `name` stands for. For `auto` it asks only the Kubernetes API, and
/// retries during an outage instead of guessing.
class CloudProductDetector : NonCopyable {
 public:
  /// Runs once, never from inside the constructor.
  using Done = std::function<void(const CloudProduct&)>;

  /// The name is `auto` or has passed FindProduct.
  CloudProductDetector(Env env, kube::Api& api, const std::string& name, Done done);

 private:
  void CheckNextWebhook();
  void Finish(const ProductRegistration& registration);

  Env env_;
  kube::Api& api_;
  Done done_;
  std::deque<std::pair<std::string, const ProductRegistration*>> webhooks_to_check_;
  Backoff backoff_{200ms, 5s};
  Handle pending_;
};

}  // namespace scrim::gameserver
