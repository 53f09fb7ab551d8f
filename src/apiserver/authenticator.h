#pragma once

#include "apiserver/responses.h"
#include "kube/informer.h"

namespace scrim::apiserver {

struct UserInfo {
  std::string name;
  std::string uid;
  Strings groups;
  std::map<std::string, Strings> extra;
};

/// Has the contract of VerifyClient in base/tls.h.
using CertificateVerifier =
    std::function<Result<std::string>(const std::string& chain, const std::string& ca, Time now)>;

/// The ConfigMap that says how to authenticate the cluster's front proxy.
inline const kube::Key kAuthenticationConfigMap{"kube-system",
                                                "extension-apiserver-authentication"};

/// Reads the caller from the headers that Kubernetes's API server adds, and trusts them only
/// on a connection that has its proxy certificate. It watches the ConfigMap for a rotated CA.
class Authenticator : NonCopyable {
 public:
  Authenticator(Env env, kube::Api& api, CertificateVerifier verify);

  bool synced() const { return config_.synced(); }

  /// Fails with 401.
  ApiResult<UserInfo> Authenticate(const http::Request& request);

 private:
  struct RequestHeaderConfig {
    kube::Meta meta;
    std::string ca;
    Strings allowed_names;  // Empty for any.
    Strings user_headers;
    Strings uid_headers;
    Strings group_headers;
    Strings extra_prefixes;
  };

  static RequestHeaderConfig ReadRequestHeaderConfig(const Field& object);
  Result<void> CheckProxy(const std::string& chain, const RequestHeaderConfig& config);

  Runtime& runtime_;
  CertificateVerifier verify_;
  kube::Informer<RequestHeaderConfig> config_;
  std::map<std::string, Time> verified_until_;  // By chain.
  Handle changes_;
};

}  // namespace scrim::apiserver
