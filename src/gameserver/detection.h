#pragma once

#include <deque>
#include <functional>

#include "base/backoff.h"
#include "base/env.h"
#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

/// Finds the cloud product that `name` stands for. For `auto` it asks the Kubernetes API and
/// nothing else, and waits out an outage rather than guess.
class Detection : Pinned {
 public:
  /// Runs once, later.
  using Done = std::function<void(const CloudProduct&)>;

  /// The name is `auto` or has passed FindProduct.
  Detection(Env env, kube::Api& api, const std::string& name, Done done);

 private:
  void AskNext();
  void Finish(const ProductListing& listing);

  Env env_;
  kube::Api& api_;
  Done done_;
  std::deque<std::pair<std::string, const ProductListing*>> signs_;
  Backoff backoff_{200ms, 5s};
  Handle pending_;
};

}  // namespace scrim::gameserver
