#include "apiserver/authenticator.h"

#include "base/url.h"

namespace scrim::apiserver {
namespace {

/// Verified certificates are cached, since checking a signature takes longer than an allocation.
constexpr Duration kVerifiedFor = 10s;
constexpr std::size_t kMaxVerified = 64;

Strings ReadJsonList(const Field& field) {
  const Result<Json> json = ParseJson(field.String().empty() ? "null" : field.String());
  const auto list =
      Decode(json.value_or(Json(false)), [](const Field& items) { return items.StringList(); });
  if (!list) field.Invalid("must be a JSON list of strings");
  return list.value_or(Strings());
}

/// All values of these headers, in order.
Strings ValuesOf(const http::Request& request, const Strings& headers) {
  Strings values;
  for (const std::string& header : headers) {
    for (std::string& value : Split(ValueOf(request.headers, Lowercase(header)), '\n')) {
      if (!value.empty()) values.push_back(std::move(value));
    }
  }
  return values;
}

tl::unexpected<kube::Status> Unauthorized(std::string why) {
  return tl::unexpected(kube::Status{401, "Unauthorized", std::move(why)});
}

}  // namespace

Authenticator::Authenticator(Env env, kube::Api& api, CertificateVerifier verify)
    : runtime_(env.runtime),
      verify_(std::move(verify)),
      config_(env, api,
              {{kube::kConfigMaps,
                kAuthenticationConfigMap.ns,
                {.fields = "metadata.name=" + kAuthenticationConfigMap.name}}},
              ReadRequestHeaderConfig),
      changes_(config_.OnChange([this](const RequestHeaderConfig*, const RequestHeaderConfig*) {
        verified_until_.clear();
      })) {}

Authenticator::RequestHeaderConfig Authenticator::ReadRequestHeaderConfig(const Field& object) {
  const Field data = object["data"];
  return {kube::ReadMeta(object),
          data["requestheader-client-ca-file"].String(),
          ReadJsonList(data["requestheader-allowed-names"]),
          ReadJsonList(data["requestheader-username-headers"]),
          ReadJsonList(data["requestheader-uid-headers"]),
          ReadJsonList(data["requestheader-group-headers"]),
          ReadJsonList(data["requestheader-extra-headers-prefix"])};
}

ApiResult<UserInfo> Authenticator::Authenticate(const http::Request& request) {
  const RequestHeaderConfig* config = config_.Find(kAuthenticationConfigMap);
  if (config == nullptr || config->ca.empty()) {
    return Unauthorized(fmt::format(
        "the ConfigMap {} names no CA; kube-apiserver needs --requestheader-client-ca-file",
        kAuthenticationConfigMap.ToString()));
  }
  if (const Result<void> proxy = CheckProxy(request.peer_chain, *config); !proxy)
    return Unauthorized("requests must come through Kubernetes's API server: " +
                        proxy.error().message);

  const Strings names = ValuesOf(request, config->user_headers);
  if (names.empty()) return Unauthorized("the request names no user");
  const Strings uids = ValuesOf(request, config->uid_headers);
  UserInfo user{names.front(), uids.empty() ? "" : uids.front(),
                ValuesOf(request, config->group_headers)};
  for (const std::string& prefix : config->extra_prefixes) {
    for (const auto& [header, values] : request.headers) {
      if (!header.starts_with(Lowercase(prefix))) continue;
      const std::string key = header.substr(prefix.size());
      user.extra[PercentDecode(key).value_or(key)] = Split(values, '\n');
    }
  }
  return user;
}

Result<void> Authenticator::CheckProxy(const std::string& chain,
                                       const RequestHeaderConfig& config) {
  if (chain.empty()) return Fail("there is no client certificate");
  const Time now = runtime_.Now();
  if (const auto known = verified_until_.find(chain);
      known != verified_until_.end() && now < known->second)
    return {};
  const Result<std::string> name = verify_(chain, config.ca, now);
  if (!name) return Fail("the client certificate is not its proxy's: {}", name.error().message);
  if (!config.allowed_names.empty() && std::ranges::count(config.allowed_names, *name) == 0)
    return Fail("the name {} in the client certificate is not allowed", Quote(*name));
  if (verified_until_.size() >= kMaxVerified) verified_until_.clear();
  verified_until_[chain] = now + kVerifiedFor;
  return {};
}

}  // namespace scrim::apiserver
