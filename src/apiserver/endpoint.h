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

  std::string subresource;  // `status` or `scale`, if it is one of `resource`'s.

  /// `fleets` or `fleets/scale`.
  std::string Plural() const {
    return subresource.empty() ? resource.plural : resource.plural + "/" + subresource;
  }

  /// What its requests and replies hold.
  kube::Resource Payload() const { return subresource == "scale" ? kube::kScales : resource; }

  bool Takes(std::string_view verb) const { return std::ranges::count(verbs, verb) > 0; }
};

/// A definition's schema leaves out the fields that every object has.
Endpoint WithCommonFields(Endpoint endpoint);

/// By `group/version`.
using Groups = std::map<std::string, std::vector<Endpoint>>;

}  // namespace scrim::apiserver
