#include "fakes/kube/aggregator.h"

#include "fakes/runtime/ordered_channel.h"
#include "kube/http_form.h"
#include "kube/meta.h"

namespace scrim::fakes {
namespace {

kube::Reply ReplyIn(const http::Response& response) {
  Json body = ParseJson(response.body).value_or(Json());
  if (response.status / 100 == 2) return body;
  return tl::unexpected(kube::ReadStatus(body, response.status));
}

}  // namespace

Json Aggregator::TrustConfigMap() {
  Json map =
      kube::NewObject(kube::kConfigMaps, {"kube-system", "extension-apiserver-authentication"});
  map["data"] = {{"requestheader-client-ca-file", "proxy-ca"},
                 {"requestheader-allowed-names", R"(["front-proxy"])"},
                 {"requestheader-username-headers", R"(["X-Remote-User"])"},
                 {"requestheader-group-headers", R"(["X-Remote-Group"])"},
                 {"requestheader-extra-headers-prefix", R"(["X-Remote-Extra-"])"}};
  return map;
}

Result<std::string> Aggregator::Verify(const std::string& chain, const std::string& ca,
                                       Time /*now*/) {
  if (!chain.ends_with(", says " + ca)) return Fail("another authority has signed it");
  return chain.substr(0, chain.find(','));
}

http::Request Aggregator::AddProxyIdentity(http::Request request, const std::string& user,
                                           const Strings& groups) {
  request.peer_chain = "front-proxy, says proxy-ca";
  request.headers["x-remote-user"] = user;
  request.headers["x-remote-group"] = Join(groups, "\n");
  return request;
}

Handle Aggregator::Send(kube::Request request, ReplyCallback done) {
  const Kind* kind = Kinds().Find(request.resource);
  if (kind == nullptr || !kind->aggregated) return api_.Send(std::move(request), std::move(done));

  const http::Request forwarded =
      AddProxyIdentity(kube::HttpFormOf(request), "admin", {"system:masters"});
  return AfterNetworkDelay(runtime_, forwarded)
      .Then<http::Response>(
          [this](const http::Request& arrived) { return service_.Serve(arrived); })
      .Then<kube::Reply>([this](const http::Response& response) {
        return AfterNetworkDelay(runtime_, ReplyIn(response));
      })
      .Await(runtime_, std::move(done));
}

}  // namespace scrim::fakes
