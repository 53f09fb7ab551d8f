#pragma once

#include "apiserver/responses.h"

namespace scrim::apiserver {

/// What a request asks for, in the terms of RBAC.
struct RequestInfo {
  std::string verb;
  kube::Resource resource;  // Has no kind, and no plural if the path names no resource.
  kube::Key key;
  std::string subresource;
  StringMap query;

  /// Whether the query has this parameter, with a value other than `0` or `false`.
  bool HasQueryFlag(std::string_view name) const;
};

ApiResult<RequestInfo> ParseRequestInfo(const http::Request& request);

/// `application/json;as=Table;v=v1`.
struct MediaType {
  std::string type;
  StringMap parameters;
};

/// The media types of an Accept or Content-Type header, in order; JSON if the header is absent.
std::vector<MediaType> MediaTypesOf(const http::Request& request, std::string_view header);

}  // namespace scrim::apiserver
