#include "apiserver/server.h"

#include "apiserver/catalog.h"
#include "apiserver/group_handler.h"

namespace scrim::apiserver {

Server::Server(Env env, CompletedConfig config)
    : config_(std::move(config)),
      admission_(config_.admission),
      authorizer_(env.runtime, *config_.api) {
  chain_.push_back(std::make_unique<NotFoundHandler>());
  for (const auto& [api_version, endpoints] : config_.groups)
    chain_.push_back(std::make_unique<GroupHandler>(env.runtime, endpoints, *chain_.back()));
  chain_.push_back(std::make_unique<Catalog>(config_.groups, *chain_.back()));

  config_.hooks.push_back(
      {"start-authentication",
       [this, env] { authenticator_.emplace(env, *config_.api, config_.verify); },
       [this] { return authenticator_->synced(); }});
  start_ = env.runtime.After(0s, [this] {
    for (const PostStartHook& hook : config_.hooks) hook.start();
    started_ = true;
  });
}

bool Server::ready() const {
  return started_ &&
         std::ranges::all_of(config_.hooks, [](const PostStartHook& hook) { return hook.done(); });
}

Handle Server::Serve(const http::Request& request, Respond respond) {
  if (Admission::Serves(request.path)) return admission_.Serve(request, std::move(respond));
  if (request.path == "/healthz" || request.path == "/livez" || request.path == "/readyz") {
    respond(request.path == "/readyz" ? Readiness() : http::Response{200, "ok\n"});
    return {};
  }
  const auto identified = Identify(request);
  if (!identified) return Delegate(tl::unexpected(identified.error()), request, std::move(respond));
  const auto& [user, route] = *identified;
  if (const std::optional<Outcome<>> allowed = authorizer_.Known(user, route))
    return Delegate(*allowed, request, std::move(respond));

  auto pending = std::make_shared<Handle>();
  *pending = authorizer_.Review(
      user, route, [=, this, weak = std::weak_ptr(pending)](const Outcome<>& allowed) {
        const std::shared_ptr<Handle> slot = weak.lock();  // An answer at once may drop it.
        *slot = Delegate(allowed, request, respond);
      });
  return Handle(std::move(pending));
}

http::Response Server::Readiness() const {
  std::string lines;
  for (const PostStartHook& hook : config_.hooks) {
    const bool done = started_ && hook.done();
    lines += fmt::format("[{}]poststarthook/{} {}\n", done ? '+' : '-', hook.name,
                         done ? "ok" : "has not finished");
  }
  return {ready() ? 200 : 503, std::move(lines)};
}

Outcome<std::pair<User, Route>> Server::Identify(const http::Request& request) {
  if (!ready())
    return tl::unexpected(kube::Status{.message = "Scrim's API server is still starting"});
  ASSIGN_OR_RETURN(User user, authenticator_->Authenticate(request));
  ASSIGN_OR_RETURN(Route route, RouteOf(request));
  return std::pair(std::move(user), std::move(route));
}

Handle Server::Delegate(const Outcome<>& allowed, const http::Request& request, Respond respond) {
  if (allowed) return chain_.back()->Serve(request, std::move(respond));
  respond(Refusal(allowed.error()));
  return {};
}

}  // namespace scrim::apiserver
