#pragma once

#include "base/http.h"
#include "base/runtime.h"
#include "fakes/kube/kinds.h"
#include "kube/api.h"

namespace scrim::fakes {

/// The front proxy of an API server. It sends requests for aggregated kinds to a Service, over HTTP
/// and in the name of an administrator, and all else to `api`. It does not proxy watches.
class Aggregator final : public kube::Api {
 public:
  /// The arguments outlive it.
  Aggregator(Runtime& runtime, kube::Api& api, http::Handler& service)
      : runtime_(runtime), api_(api), service_(service) {}

  /// The ConfigMap by which the Service knows this proxy.
  static Json TrustConfigMap();

  /// In place of VerifyClient. A simulated certificate is `NAME, says CA`.
  static Result<std::string> Verify(const std::string& chain, const std::string& ca, Time now);

  /// Adds the proxy's certificate, and the headers that name the user.
  static http::Request AddProxyIdentity(http::Request request, const std::string& user,
                                        const Strings& groups);

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  Runtime& runtime_;
  kube::Api& api_;
  http::Handler& service_;
};

}  // namespace scrim::fakes
