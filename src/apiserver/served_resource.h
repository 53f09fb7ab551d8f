#pragma once

#include <vector>

#include "base/text.h"
#include "kube/api.h"

namespace scrim::apiserver {

/// One resource that the server offers. Discovery and OpenAPI are generated from these.
struct ServedResource {
  kube::Resource resource;
  /// Any of `create`, `delete`, `get`, `list`, `patch`, `update` and `watch`. A patch is carried
  /// out as a get and an update.
  Strings verbs;
  Strings short_names;
  Json schema;                   // OpenAPI v3, as in a CustomResourceDefinition.
  Json columns;                  // As in a CRD's `additionalPrinterColumns`.
  kube::Api* storage = nullptr;  // Outlives the server.

  std::string subresource;  // `status`, `scale`, or empty for the resource itself.

  /// `fleets` or `fleets/scale`.
  std::string Plural() const {
    return subresource.empty() ? resource.plural : resource.plural + "/" + subresource;
  }

  /// The kind of object in its request and response bodies.
  kube::Resource BodyResource() const { return subresource == "scale" ? kube::kScales : resource; }

  bool SupportsVerb(std::string_view verb) const { return std::ranges::count(verbs, verb) > 0; }
};

/// Adds apiVersion, kind and metadata, which the schema of a CRD omits.
ServedResource WithCommonFields(ServedResource served);

/// The keys are `group/version`.
using ResourcesByGroupVersion = std::map<std::string, std::vector<ServedResource>>;

}  // namespace scrim::apiserver
