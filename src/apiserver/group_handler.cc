#include "apiserver/group_handler.h"

#include "apiserver/exchange.h"
#include "apiserver/watch_feed.h"

namespace scrim::apiserver {
namespace {

Outcome<> CheckVerb(const Endpoint& endpoint, const Route& route) {
  const std::string& verb = route.verb;
  const bool reads_many = verb == "list" || verb == "watch";
  const bool placed = route.key.ns.empty() != endpoint.resource.namespaced &&
                      route.key.name.empty() == (verb == "create");
  if (endpoint.Takes(verb) && (reads_many || placed)) return {};
  return tl::unexpected(kube::Status{
      405, "MethodNotAllowed",
      endpoint.Takes(verb)
          ? fmt::format("{} needs {} namespace and {} name", verb,
                        endpoint.resource.namespaced ? "a" : "no", verb == "create" ? "no" : "a")
          : fmt::format("{} takes {}, and not {}", endpoint.resource.Name(), Join(endpoint.verbs),
                        Quote(verb))});
}

}  // namespace

Handle GroupHandler::Serve(const http::Request& request, Respond respond) {
  const Route route = RouteOf(request).value_or(Route());
  const Endpoint* endpoint = EndpointOf(route);
  if (endpoint == nullptr) return next_.Serve(request, std::move(respond));

  if (request.body.size() > kMaxBodyBytes) {
    respond(Refusal({413, "RequestEntityTooLarge", "the body is larger than 3 MiB"}));
    return {};
  }
  Outcome<Presenter> presenter = CheckVerb(*endpoint, route).and_then([&] {
    return Presenter::For(request, route, *endpoint);
  });
  if (!presenter || route.verb == "watch") {
    respond(presenter ? Watch(*endpoint, route, std::move(*presenter))
                      : Refusal(presenter.error()));
    return {};
  }
  auto exchange = std::make_shared<Exchange>(runtime_, *endpoint, route, std::move(*presenter),
                                             std::move(respond));
  exchange->Start(request);
  return Handle(std::move(exchange));
}

const Endpoint* GroupHandler::EndpointOf(const Route& route) const {
  const auto found = std::ranges::find_if(endpoints_, [&route](const Endpoint& endpoint) {
    return endpoint.resource.Is(route.resource) &&
           endpoint.resource.version == route.resource.version &&
           endpoint.subresource == route.subresource;
  });
  return found == endpoints_.end() ? nullptr : &*found;
}

http::Response GroupHandler::Watch(const Endpoint& endpoint, const Route& route,
                                   Presenter presenter) {
  // On this refusal a client lists first, and then watches.
  if (route.Asks("sendInitialEvents"))
    return Refusal({kube::Status::kInvalid, "Invalid", "sendInitialEvents is not supported"});
  if (watch_ticket_.use_count() > max_watches_) {
    return Refusal({kube::Status::kTooManyRequests, "TooManyRequests",
                    fmt::format("{} watches are open already", max_watches_)});
  }
  return {.content_type = "application/json",
          .feed = std::make_shared<WatchFeed>(runtime_, *endpoint.storage, route,
                                              std::move(presenter), watch_ticket_)};
}

}  // namespace scrim::apiserver
