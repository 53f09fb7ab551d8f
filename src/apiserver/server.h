#pragma once

#include "apiserver/authorizer.h"
#include "apiserver/config.h"

namespace scrim::apiserver {

/// An aggregated API server. Health checks and webhooks are open to anyone. All else is
/// authenticated and authorized, and then goes down a chain: discovery, each group, 404.
class Server final : public http::Handler {
 public:
  /// The hooks start on the next turn of the loop.
  Server(Env env, CompletedConfig config);

  Handle Serve(const http::Request& request, Respond respond) override;

  bool ready() const;

  const Groups& groups() const { return config_.groups; }

 private:
  http::Response Readiness() const;
  Outcome<std::pair<User, Route>> Identify(const http::Request& request);
  Handle Delegate(const Outcome<>& allowed, const http::Request& request, Respond respond);

  CompletedConfig config_;
  Admission admission_;
  std::optional<Authenticator> authenticator_;
  Authorizer authorizer_;
  std::vector<std::unique_ptr<http::Handler>> chain_;  // Requests enter at the back.
  bool started_ = false;
  Timer start_;
};

}  // namespace scrim::apiserver
