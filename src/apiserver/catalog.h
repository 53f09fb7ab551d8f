#pragma once

#include "apiserver/discovery.h"
#include "base/http.h"

namespace scrim::apiserver {

/// The first link of the delegation chain: it serves discovery and OpenAPI.
class Catalog final : public http::Handler {
 public:
  /// The arguments outlive it.
  Catalog(const Groups& groups, http::Handler& next) : groups_(groups), next_(next) {}

  Handle Serve(const http::Request& request, Respond respond) override;

 private:
  http::Response Answer(const http::Request& request, const Json& document) const;

  const Groups& groups_;
  http::Handler& next_;
  Documents documents_;  // Made when the first is asked for.
};

}  // namespace scrim::apiserver
