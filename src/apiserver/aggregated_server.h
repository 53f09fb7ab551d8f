#pragma once

#include "apiserver/authorizer.h"
#include "apiserver/server_config.h"

namespace scrim::apiserver {

/// Health checks and webhooks are open to anyone. Every other request is authenticated and
/// authorized, and then passes along the delegation chain: discovery, each group, 404.
class AggregatedServer final : public http::Handler {
 public:
  /// The hooks start on the next turn of the loop.
  AggregatedServer(Env env, CompletedServerConfig config);

  Future<http::Response> Serve(const http::Request& request) override;

  bool ready() const;

  const ResourcesByGroupVersion& groups() const { return config_.groups; }

 private:
  http::Response Readiness() const;
  ApiResult<std::pair<UserInfo, RequestInfo>> AuthenticateAndParse(const http::Request& request);

  CompletedServerConfig config_;
  AdmissionHandler admission_;
  std::optional<Authenticator> authenticator_;
  Authorizer authorizer_;
  std::vector<std::unique_ptr<http::Handler>> chain_;  // Requests enter at the back.
  bool started_ = false;
  Timer start_;
};

}  // namespace scrim::apiserver
