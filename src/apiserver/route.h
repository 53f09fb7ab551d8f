#pragma once

#include "apiserver/responses.h"

namespace scrim::apiserver {

/// What a request asks for, in the terms of RBAC.
struct Route {
  std::string verb;
  kube::Resource resource;  // Without a kind; and without a plural if the path names no resource.
  kube::Key key;
  std::string subresource;
  StringMap query;

  /// Whether a switch in the query is on.
  bool Asks(std::string_view name) const;
};

Outcome<Route> RouteOf(const http::Request& request);

/// `application/json;as=Table;v=v1`.
struct MediaType {
  std::string type;
  StringMap parameters;
};

/// Those of an Accept or Content-Type header, in order. Without the header, it is JSON.
std::vector<MediaType> MediaTypesOf(const http::Request& request, std::string_view header);

}  // namespace scrim::apiserver
