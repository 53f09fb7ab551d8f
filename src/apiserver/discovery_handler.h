#pragma once

#include "apiserver/discovery.h"
#include "base/http.h"

namespace scrim::apiserver {

/// The first link of the delegation chain: it serves discovery and OpenAPI.
class DiscoveryHandler final : public http::Handler {
 public:
  /// The arguments outlive it.
  DiscoveryHandler(const ResourcesByGroupVersion& groups, http::Handler& next)
      : groups_(groups), next_(next) {}

  Future<http::Response> Serve(const http::Request& request) override;

 private:
  http::Response DocumentResponse(const http::Request& request, const Json& document) const;

  const ResourcesByGroupVersion& groups_;
  http::Handler& next_;
  DocumentsByPath documents_;  // Generated on first use.
};

}  // namespace scrim::apiserver
