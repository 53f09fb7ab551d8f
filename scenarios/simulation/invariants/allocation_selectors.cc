#include "scenarios/simulation/invariants/allocation_selectors.h"

#include "base/text.h"

namespace scrim::scenarios {
namespace {

bool MatchesLabels(const Json& selector, const Json& labels) {
  for (const auto& [key, value] : At(selector, {"matchLabels"}).members()) {
    if (At(labels, {key}) != value) return false;
  }
  for (const Json& expression : At(selector, {"matchExpressions"}).elements()) {
    const Json& label = At(labels, {StringAt(expression, {"key"})});
    const std::string& op = StringAt(expression, {"operator"});
    const bool found =
        op.ends_with("In") ? ListContains(At(expression, {"values"}), label) : !label.is_null();
    if (found != (op == "In" || op == "Exists")) return false;
  }
  return true;
}

/// A maximum of 0 means no upper bound.
bool IsWithinBounds(const Json& filter, const std::string& key_suffix, std::int64_t amount) {
  const std::int64_t maximum = IntegerAt(filter, {"max" + key_suffix});
  return amount >= IntegerAt(filter, {"min" + key_suffix}) && (maximum == 0 || amount <= maximum);
}

bool MatchesSelector(const Json& selector, const Json& server) {
  const std::string& state = StringAt(selector, {"gameServerState"});
  if (StringAt(server, {"status", "state"}) != (state.empty() ? "Ready" : state)) return false;
  for (const auto& [name, filter] : At(selector, {"counters"}).members()) {
    const Json& counter = At(server, {"status", "counters", name});
    const std::int64_t count = IntegerAt(counter, {"count"});
    if (counter.is_null() || !IsWithinBounds(filter, "Count", count) ||
        !IsWithinBounds(filter, "Available", IntegerAt(counter, {"capacity"}) - count))
      return false;
  }
  for (const auto& [name, filter] : At(selector, {"lists"}).members()) {
    const Json& list = At(server, {"status", "lists", name});
    const Json& values = At(list, {"values"});
    const std::string& wanted = StringAt(filter, {"containsValue"});
    if (list.is_null() || (!wanted.empty() && !ListContains(values, wanted)) ||
        !IsWithinBounds(filter, "Available", IntegerAt(list, {"capacity"}) - std::ssize(values)))
      return false;
  }
  return MatchesLabels(selector, At(server, {"metadata", "labels"}));
}

}  // namespace

bool MatchesAnySelector(const Json& spec, const Json& server) {
  if (!At(server, {"metadata", "deletionTimestamp"}).is_null()) return false;
  const auto matches_any = [&server](const Json& selectors) {
    return std::ranges::any_of(selectors.elements(), [&server](const Json& selector) {
      return MatchesSelector(selector, server);
    });
  };
  if (const Json& selectors = At(spec, {"selectors"}); !selectors.empty())
    return matches_any(selectors);
  return matches_any(At(spec, {"preferred"})) || MatchesSelector(At(spec, {"required"}), server);
}

std::int64_t IntegerAt(const Json& json, std::initializer_list<std::string_view> keys) {
  const Json& value = At(json, keys);
  return value.is_number() ? value.number<std::int64_t>() : ParseInt(value.text()).value_or(0);
}

bool ListContains(const Json& list, const Json& value) {
  return std::ranges::count(list.elements(), value) > 0;
}

}  // namespace scrim::scenarios
