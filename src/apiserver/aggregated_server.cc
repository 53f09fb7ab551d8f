#include "apiserver/aggregated_server.h"

#include "apiserver/discovery_handler.h"
#include "apiserver/group_handler.h"

namespace scrim::apiserver {

AggregatedServer::AggregatedServer(Env env, CompletedServerConfig config)
    : config_(std::move(config)),
      admission_(config_.admission),
      authorizer_(env.runtime, *config_.api) {
  chain_.push_back(std::make_unique<NotFoundHandler>());
  for (const auto& [api_version, resources] : config_.groups)
    chain_.push_back(std::make_unique<GroupHandler>(env.runtime, resources, *chain_.back()));
  chain_.push_back(std::make_unique<DiscoveryHandler>(config_.groups, *chain_.back()));

  config_.hooks.push_back(
      {"start-authentication",
       [this, env] { authenticator_.emplace(env, *config_.api, config_.verify); },
       [this] { return authenticator_->synced(); }});
  start_ = env.runtime.After(0s, [this] {
    for (const PostStartHook& hook : config_.hooks) hook.start();
    started_ = true;
  });
}

bool AggregatedServer::ready() const {
  return started_ &&
         std::ranges::all_of(config_.hooks, [](const PostStartHook& hook) { return hook.done(); });
}

Future<http::Response> AggregatedServer::Serve(const http::Request& request) {
  if (AdmissionHandler::Serves(request.path)) return admission_.Serve(request);
  if (request.path == "/readyz") return Readiness();
  if (request.path == "/healthz" || request.path == "/livez") return http::Response{200, "ok\n"};
  const auto identified = AuthenticateAndParse(request);
  if (!identified) return StatusResponse(identified.error());
  const auto& [user, info] = *identified;
  return authorizer_.Authorize(user, info)
      .Then<http::Response>([this, request](const ApiResult<>& allowed) -> Future<http::Response> {
        if (!allowed) return StatusResponse(allowed.error());
        return chain_.back()->Serve(request);
      });
}

http::Response AggregatedServer::Readiness() const {
  std::string lines;
  for (const PostStartHook& hook : config_.hooks) {
    const bool done = started_ && hook.done();
    lines += fmt::format("[{}]poststarthook/{} {}\n", done ? '+' : '-', hook.name,
                         done ? "ok" : "has not finished");
  }
  return {ready() ? 200 : 503, std::move(lines)};
}

ApiResult<std::pair<UserInfo, RequestInfo>> AggregatedServer::AuthenticateAndParse(
    const http::Request& request) {
  if (!ready())
    return tl::unexpected(kube::Status{.message = "Scrim's API server is still starting"});
  ASSIGN_OR_RETURN(UserInfo user, authenticator_->Authenticate(request));
  ASSIGN_OR_RETURN(RequestInfo info, ParseRequestInfo(request));
  return std::pair(std::move(user), std::move(info));
}

}  // namespace scrim::apiserver
