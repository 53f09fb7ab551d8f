#pragma once

#include "apiserver/responses.h"
#include "kube/informer.h"

namespace scrim::apiserver {

struct User {
  std::string name;
  std::string uid;
  Strings groups;
  std::map<std::string, Strings> extra;
};

/// As VerifyClient in base/tls.h.
using Verifier =
    std::function<Result<std::string>(const std::string& chain, const std::string& ca, Time now)>;

/// The ConfigMap in which a cluster says how to know its front proxy.
inline const kube::Key kTrustConfigMap{"kube-system", "extension-apiserver-authentication"};

/// Learns who is calling from the headers that Kubernetes's API server adds, and believes them only
/// on a connection that has its proxy certificate. It follows the ConfigMap as the CA is rotated.
class Authenticator : Pinned {
 public:
  Authenticator(Env env, kube::Api& api, Verifier verify);

  bool synced() const { return trust_.synced(); }

  /// The refusal is a 401.
  Outcome<User> Authenticate(const http::Request& request);

 private:
  struct Trust {
    kube::Meta meta;
    std::string ca;
    Strings allowed_names;  // Empty for any.
    Strings user_headers;
    Strings uid_headers;
    Strings group_headers;
    Strings extra_prefixes;
  };

  static Trust ReadTrust(const Field& object);
  Result<void> CheckProxy(const std::string& chain, const Trust& trust);

  Runtime& runtime_;
  Verifier verify_;
  kube::Informer<Trust> trust_;
  std::map<std::string, Time> verified_until_;  // By chain.
  Handle changes_;
};

}  // namespace scrim::apiserver
