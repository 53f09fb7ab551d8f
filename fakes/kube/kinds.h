#pragma once

#include <deque>
#include <string>

#include "base/json.h"
#include "base/text.h"
#include "fakes/kube/schema.h"
#include "kube/resource.h"

namespace scrim::fakes {

struct Kind {
  kube::Resource resource;
  Strings short_names;
  bool status_subresource = false;
  bool scalable = false;
  bool generation = false;
  bool custom = false;
  bool aggregated = false;  // Scrim's own API server has it, and the store does not.
  Json schema;              // Null if any field may be stored.
  Schema rules;             // What `schema` says.
};

/// The kinds that a fake API serves: Kubernetes's common ones, Scrim's own, and those that it has
/// learnt. Pointers to them stay good.
class Kinds {
 public:
  /// Those that need no learning.
  static const std::vector<Kind>& Standard();

  const Kind* Find(const kube::Resource& resource) const;

  /// By the object's kind and the group in its apiVersion.
  const Kind* Of(const Json& object) const;

  /// As kubectl takes them: `svc`, `Service`, `deployments.apps`, `deployment.v1.apps`.
  Result<const Kind*> Named(const std::string& name) const;

  /// Learns the kind that a CustomResourceDefinition defines. Does nothing for other objects.
  void Define(const Json& object);

  /// Learns the object's kind, if it is new, as a namespaced custom resource.
  const Kind& Guess(const Json& object);

 private:
  template <typename Predicate>
  const Kind* First(Predicate matches) const;

  std::deque<Kind> learnt_;
};

}  // namespace scrim::fakes
