#pragma once

#include "apiserver/response_formatter.h"
#include "base/runtime.h"

namespace scrim::apiserver {

/// Carries out one request, other than a watch, on a resource's storage.
class StorageOperation : NonCopyable {
 public:
  /// `served` outlives it.
  StorageOperation(Runtime& runtime, const ServedResource& served, RequestInfo info,
                   ResponseFormatter formatter);

  /// The operation must outlive the Future.
  Future<kube::Reply> Run(const http::Request& request);
  http::Response ResponseFor(kube::Reply reply) const;

 private:
  ApiResult<> PrepareRequest(const http::Request& request);
  ApiResult<> ReadListOptions();
  ApiResult<> ReadWriteOptions();
  ApiResult<> ReadBody(const http::Request& request);
  ApiResult<> SetStorageBody(Json object);
  Future<kube::Reply> ReadAndPatch(int tries_left);
  Future<kube::Reply> PatchAndUpdate(const Json& live, int tries_left);

  Runtime& runtime_;
  const ServedResource& served_;
  RequestInfo info_;
  ResponseFormatter formatter_;
  kube::Request request_;
  Json body_;
  bool is_merge_patch_ = false;  // Otherwise a patch is a JSON patch.
  Strings unknown_fields_;
};

}  // namespace scrim::apiserver
