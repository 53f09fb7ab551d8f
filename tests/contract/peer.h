#pragma once

#include <memory>

#include "base/runtime.h"
#include "kube/api.h"

namespace scrim::tests {

/// An API server under test, with a garbage collector.
class Peer : NonCopyable {
 public:
  virtual ~Peer() = default;

  virtual EventLoop& loop() = 0;
  virtual kube::Api& api() = 0;
};

/// The real API server of the kubeconfig in CONTRACT_KUBECONFIG, or else the fake.
std::unique_ptr<Peer> Connect();

}  // namespace scrim::tests
