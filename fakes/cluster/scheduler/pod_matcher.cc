#include "fakes/cluster/scheduler/pod_matcher.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

using SelectorOperator = kube::Selector::Operator;

PodAffinityTerm WithValuesOfHolder(PodAffinityTerm term, const RunnablePod& holder) {
  if (term.namespaces.empty() && !term.namespace_selector) term.namespaces = {holder.meta.key.ns};
  const auto require = [&](const Strings& keys, SelectorOperator op) {
    for (const std::string& key : keys) {
      if (term.selector && holder.labels.contains(key))
        term.selector->requirements.push_back({key, op, {holder.labels.at(key)}});
    }
  };
  require(term.match_label_keys, SelectorOperator::kIn);
  require(term.mismatch_label_keys, SelectorOperator::kNotIn);
  return term;
}

void AppendSelectorId(const std::optional<kube::Selector>& selector, std::string& id) {
  id += selector ? '(' : '-';
  if (!selector) return;
  for (const auto& [key, op, values] : selector->requirements)
    id += fmt::format("{} {} {};", key, static_cast<int>(op), Join(values));
}

}  // namespace

PodMatcher::PodMatcher(std::span<const PodAffinityTerm> terms, const RunnablePod& holder) {
  for (const PodAffinityTerm& given : terms) {
    const PodAffinityTerm& term = terms_.emplace_back(WithValuesOfHolder(given, holder));
    id_ += Join(term.namespaces);
    AppendSelectorId(term.selector, id_);
    AppendSelectorId(term.namespace_selector, id_);
    if (!term.selector) continue;
    for (const auto& [key, op, values] : term.selector->requirements) {
      if (op == SelectorOperator::kIn && values.size() == 1) index_term_ = key + "=" + values[0];
    }
  }
}

PodMatcher PodMatcher::OfReplicas(const RunnablePod& holder) {
  PodMatcher matcher;
  matcher.replica_group_ = holder.replica_group;
  matcher.id_ = holder.replica_group;
  matcher.index_term_ = holder.replica_group;
  return matcher;
}

PodMatcher PodMatcher::WithoutTerminating() && {
  takes_terminating_ = false;
  id_ += '!';
  return std::move(*this);
}

bool PodMatcher::Matches(const RunnablePod& pod, const NamespaceLabels& labels_of) const {
  if (pod.meta.deleting && !takes_terminating_) return false;
  if (!replica_group_.empty()) return pod.replica_group == replica_group_;
  const std::string& ns = pod.meta.key.ns;
  return std::ranges::all_of(terms_, [&](const PodAffinityTerm& term) {
    return term.selector && term.selector->Matches(pod.labels) &&
           (std::ranges::count(term.namespaces, ns) > 0 ||
            (term.namespace_selector && term.namespace_selector->Matches(labels_of(ns))));
  });
}

Strings PodMatcher::IndexTermsOf(const RunnablePod& pod) {
  Strings terms{""};
  if (!pod.replica_group.empty()) terms.push_back(pod.replica_group);
  for (const auto& [key, value] : pod.labels) terms.push_back(fmt::format("{}={}", key, value));
  return terms;
}

}  // namespace scrim::fakes
