#pragma once

#include <memory>
#include <string>
#include <vector>

#include "apiserver/endpoint.h"
#include "base/http.h"
#include "base/runtime.h"

namespace scrim::scenarios {

/// A fake API as kubectl and the sidecars know one: over HTTP, with discovery, behind a token.
class FrontDoor final : public http::Handler {
 public:
  /// `aggregated` is what Scrim's own API server adds. `api` and their storages outlive this.
  FrontDoor(Runtime& runtime, kube::Api& api, apiserver::Groups aggregated,
            const std::string& token);

  Handle Serve(const http::Request& request, Respond respond) override;

  /// The same for a caller in this process, which needs no token.
  Handle ServeTrusted(const http::Request& request, Respond respond);

 private:
  using Chain = std::vector<std::unique_ptr<http::Handler>>;  // Requests enter at the back.

  Chain MakeChain(Runtime& runtime, int max_watches) const;
  bool HasToken(const http::Request& request) const;

  apiserver::Groups groups_;
  std::string authorization_;
  Chain chain_;
  Chain sidecar_chain_;  // So that other clients cannot use up their watches.
};

}  // namespace scrim::scenarios
