#pragma once

#include "apiserver/endpoint.h"
#include "apiserver/route.h"

namespace scrim::apiserver {

/// Puts replies into the form that the client asked for: as they are, as the Table that kubectl
/// prints, or as the bare metadata that the garbage collector follows.
class Presenter {
 public:
  /// 406 if the client accepts none of those. `endpoint` outlives the Presenter.
  static Outcome<Presenter> For(const http::Request& request, const Route& route,
                                const Endpoint& endpoint);

  /// Takes an object, a list or a Status.
  Json Present(Json reply, Time now) const;

  const kube::Resource& resource() const { return endpoint_->resource; }

 private:
  enum class Form { kPlain, kTable, kMetadata };

  Presenter(const Endpoint& endpoint, Form form, std::string row_object)
      : endpoint_(&endpoint), form_(form), row_object_(std::move(row_object)) {}

  Json Table(const Json& reply, Time now) const;

  const Endpoint* endpoint_;
  Form form_;
  std::string row_object_;  // `includeObject`: how much of its object a row holds.
};

}  // namespace scrim::apiserver
