#pragma once

#include "apiserver/presenter.h"
#include "base/runtime.h"

namespace scrim::apiserver {

/// One request for an endpoint, other than a watch, on its way to the storage and back.
class Exchange : Pinned {
 public:
  /// `endpoint` outlives it.
  Exchange(Runtime& runtime, const Endpoint& endpoint, Route route, Presenter presenter,
           http::Handler::Respond respond);

  void Start(const http::Request& request);

 private:
  Outcome<> Begin(const http::Request& request);
  Outcome<> ReadListOptions();
  Outcome<> ReadWriteOptions();
  Outcome<> ReadBody(const http::Request& request);
  Outcome<> Accept(Json object);
  void Patch(int tries_left);
  void Finish(kube::Reply reply);

  Runtime& runtime_;
  const Endpoint& endpoint_;
  Route route_;
  Presenter presenter_;
  http::Handler::Respond respond_;
  kube::Request request_;
  Json body_;
  bool merges_ = false;  // Whether a patch is a merge patch, or a JSON patch.
  Strings unknown_fields_;
  Handle call_;
};

}  // namespace scrim::apiserver
