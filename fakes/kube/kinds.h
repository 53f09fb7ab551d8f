#pragma once

#include <deque>
#include <string>

#include "base/json.h"
#include "base/text.h"
#include "fakes/kube/schema.h"
#include "kube/resource.h"

namespace scrim::fakes {

/// One version of a kind.
struct Kind {
  kube::Resource resource;
  Strings short_names;
  bool status_subresource = false;
  bool scalable = false;
  bool generation = false;
  bool custom = false;
  bool aggregated = false;  // Scrim's own API server has it, and the store does not.
  bool assumed = false;     // Nothing defines it, but an object of it was given.
  Json schema;              // OpenAPI, with the metadata. Null if any field may be stored.
  Schema rules;             // What `schema` says.
};

/// The kinds that a fake API serves: Kubernetes's, Scrim's own, and those that it has learnt.
/// Pointers to them stay good.
class Kinds {
 public:
  /// Those that need no learning.
  static const std::vector<Kind>& Standard();

  /// In the resource's version if that is served, or else in the preferred one.
  const Kind* Find(const kube::Resource& resource) const;

  /// The same by the object's apiVersion and kind.
  const Kind* Of(const Json& object) const;

  /// As kubectl takes them: `svc`, `Service`, `deployments.apps`, `deployment.v1.apps`.
  Result<const Kind*> Named(const std::string& name) const;

  /// Fails, as kubectl does, if no cluster serves the object's kind in its apiVersion. A kind of an
  /// unknown group passes, since a cluster may have its definition.
  Result<void> CheckServed(const Json& object) const;

  /// Learns the kind that a CustomResourceDefinition defines. Does nothing for other objects.
  void Define(const Json& object);

  /// Learns the object's kind, if it is new, as a namespaced custom resource.
  const Kind& FindOrAssume(const Json& object);

 private:
  template <typename Predicate>
  const Kind* First(Predicate matches) const;

  std::deque<Kind> added_;
};

}  // namespace scrim::fakes
