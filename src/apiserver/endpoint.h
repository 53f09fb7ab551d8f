#pragma once

#include <vector>

#include "base/text.h"
#include "kube/api.h"

namespace scrim::apiserver {

/// One resource that the server offers. Discovery and OpenAPI are made from these.
struct Endpoint {
  kube::Resource resource;
  /// Of `create`, `delete`, `get`, `list`, `patch`, `update` and `watch`. A patch is carried out as
  /// a get and an update.
  Strings verbs;
  Strings short_names;
  Json schema;                   // OpenAPI v3, as in a CustomResourceDefinition.
  Json columns;                  // As that spells `additionalPrinterColumns`.
  kube::Api* storage = nullptr;  // Outlives the server.

  bool Takes(std::string_view verb) const { return std::ranges::count(verbs, verb) > 0; }
};

/// By `group/version`.
using Groups = std::map<std::string, std::vector<Endpoint>>;

}  // namespace scrim::apiserver
