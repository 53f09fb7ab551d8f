#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fakes/cluster/runnable_pod.h"

namespace scrim::fakes {

/// The labels of a namespace, by its name.
using NamespaceLabels = std::function<StringMap(const std::string& name)>;

/// The Pods that one or more terms select, as seen from the Pod that has the terms.
class PodMatcher {
 public:
  /// Matches the Pods that all of the terms select.
  PodMatcher(std::span<const PodAffinityTerm> terms, const RunnablePod& holder);

  /// Matches the Pods that have the holder's `replica_group`.
  static PodMatcher OfReplicas(const RunnablePod& holder);

  /// Also requires that a Pod is not being deleted.
  PodMatcher WithoutTerminating() &&;

  bool Matches(const RunnablePod& pod, const NamespaceLabels& labels_of) const;

  /// Equal for matchers that match alike.
  const std::string& id() const { return id_; }

  /// One of IndexTermsOf that every matching Pod has, or empty if there is none.
  const std::string& index_term() const { return index_term_; }

  /// Its labels and its replica group.
  static Strings IndexTermsOf(const RunnablePod& pod);

 private:
  PodMatcher() = default;

  std::vector<PodAffinityTerm> terms_;  // With the holder's namespace and labels filled in.
  std::string replica_group_;
  bool takes_terminating_ = true;
  std::string id_;
  std::string index_term_;
};

}  // namespace scrim::fakes
