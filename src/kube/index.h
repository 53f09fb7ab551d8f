#pragma once

#include <map>
#include <set>

namespace scrim::kube {

/// Finds the `Value`s that are filed under a `Term`, such as the slices of a Service.
template <typename Term, typename Value>
class Index {
 public:
  void Add(const Term& term, const Value& value) { entries_[term].insert(value); }

  void Remove(const Term& term, const Value& value) {
    const auto found = entries_.find(term);
    if (found == entries_.end()) return;
    found->second.erase(value);
    if (found->second.empty()) entries_.erase(found);
  }

  const std::set<Value>& Find(const Term& term) const {
    static const std::set<Value> kNone;
    const auto found = entries_.find(term);
    return found == entries_.end() ? kNone : found->second;
  }

 private:
  std::map<Term, std::set<Value>> entries_;
};

}  // namespace scrim::kube
