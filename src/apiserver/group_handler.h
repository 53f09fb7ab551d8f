#pragma once

#include "apiserver/presenter.h"
#include "base/runtime.h"

namespace scrim::apiserver {

/// A link of the delegation chain: it serves the endpoints of one group and version, and passes
/// every other request on.
class GroupHandler final : public http::Handler {
 public:
  /// As Kubernetes's own.
  static constexpr std::size_t kMaxBodyBytes = 3 << 20;

  /// Each holds a connection to the API behind us.
  static constexpr int kMaxWatches = 32;

  /// The arguments outlive it.
  GroupHandler(Runtime& runtime, const std::vector<Endpoint>& endpoints, http::Handler& next,
               int max_watches = kMaxWatches)
      : runtime_(runtime), endpoints_(endpoints), next_(next), max_watches_(max_watches) {}

  Handle Serve(const http::Request& request, Respond respond) override;

 private:
  const Endpoint* EndpointOf(const Route& route) const;
  http::Response Watch(const Endpoint& endpoint, const Route& route, Presenter presenter);

  Runtime& runtime_;
  const std::vector<Endpoint>& endpoints_;
  http::Handler& next_;
  int max_watches_;
  std::shared_ptr<void> watch_ticket_ = std::make_shared<int>();  // Each watch has a copy.
};

/// The end of the chain.
class NotFoundHandler final : public http::Handler {
 public:
  Handle Serve(const http::Request& request, Respond respond) override {
    respond(Refusal({kube::Status::kNotFound, "NotFound", "there is no " + Quote(request.path)}));
    return {};
  }
};

}  // namespace scrim::apiserver
