#pragma once

#include <memory>
#include <string>
#include <vector>

#include "apiserver/served_resource.h"
#include "base/http.h"
#include "base/runtime.h"

namespace scrim::scenarios {

/// Serves a fake API to kubectl and the sidecars: over HTTP, with discovery and a bearer token.
class LocalApiHandler final : public http::Handler {
 public:
  /// `aggregated` are the groups of Scrim's own API server. `api` and the storages of those groups
  /// must outlive the handler.
  LocalApiHandler(Runtime& runtime, kube::Api& api, apiserver::ResourcesByGroupVersion aggregated,
                  const std::string& token);

  Future<http::Response> Serve(const http::Request& request) override;

  /// Like Serve, for a caller in this process, which needs no token.
  Future<http::Response> ServeTrusted(const http::Request& request);

 private:
  using HandlerChain = std::vector<std::unique_ptr<http::Handler>>;  // Requests enter at the back.

  HandlerChain MakeHandlerChain(Runtime& runtime, int max_watches) const;
  bool HasToken(const http::Request& request) const;

  apiserver::ResourcesByGroupVersion groups_;
  std::string authorization_;
  HandlerChain chain_;
  HandlerChain
      sidecar_chain_;  // Separate, so that other clients cannot use up the sidecars' watches.
};

}  // namespace scrim::scenarios
