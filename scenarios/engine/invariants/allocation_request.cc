#include "scenarios/engine/invariants/allocation_request.h"

#include "base/text.h"

namespace scrim::scenarios {
namespace {

bool MeetsLabels(const Json& selector, const Json& labels) {
  for (const auto& [key, value] : At(selector, {"matchLabels"}).items()) {
    if (At(labels, {key}) != value) return false;
  }
  for (const Json& expression : At(selector, {"matchExpressions"})) {
    const Json& label = At(labels, {StringAt(expression, {"key"})});
    const std::string& op = StringAt(expression, {"operator"});
    const bool found =
        op.ends_with("In") ? ListHolds(At(expression, {"values"}), label) : !label.is_null();
    if (found != (op == "In" || op == "Exists")) return false;
  }
  return true;
}

/// A maximum of 0 is none.
bool IsWithin(const Json& filter, const std::string& noun, std::int64_t amount) {
  const std::int64_t most = AmountAt(filter, {"max" + noun});
  return amount >= AmountAt(filter, {"min" + noun}) && (most == 0 || amount <= most);
}

bool MeetsSelector(const Json& selector, const Json& server) {
  const std::string& state = StringAt(selector, {"gameServerState"});
  if (StringAt(server, {"status", "state"}) != (state.empty() ? "Ready" : state)) return false;
  for (const auto& [name, filter] : At(selector, {"counters"}).items()) {
    const Json& counter = At(server, {"status", "counters", name});
    const std::int64_t count = AmountAt(counter, {"count"});
    if (counter.is_null() || !IsWithin(filter, "Count", count) ||
        !IsWithin(filter, "Available", AmountAt(counter, {"capacity"}) - count))
      return false;
  }
  for (const auto& [name, filter] : At(selector, {"lists"}).items()) {
    const Json& list = At(server, {"status", "lists", name});
    const Json& values = At(list, {"values"});
    const std::string& wanted = StringAt(filter, {"containsValue"});
    if (list.is_null() || (!wanted.empty() && !ListHolds(values, wanted)) ||
        !IsWithin(filter, "Available", AmountAt(list, {"capacity"}) - std::ssize(values)))
      return false;
  }
  return MeetsLabels(selector, At(server, {"metadata", "labels"}));
}

}  // namespace

bool MeetsASelector(const Json& spec, const Json& server) {
  if (!At(server, {"metadata", "deletionTimestamp"}).is_null()) return false;
  const auto any = [&server](const Json& selectors) {
    return std::any_of(selectors.begin(), selectors.end(),
                       [&server](const Json& one) { return MeetsSelector(one, server); });
  };
  if (const Json& selectors = At(spec, {"selectors"}); !selectors.empty()) return any(selectors);
  return any(At(spec, {"preferred"})) || MeetsSelector(At(spec, {"required"}), server);
}

std::int64_t AmountAt(const Json& json, std::initializer_list<std::string_view> keys) {
  const Json& value = At(json, keys);
  return value.is_number() ? value.get<std::int64_t>() : ParseInt(StringAt(value, {})).value_or(0);
}

bool ListHolds(const Json& list, const Json& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

}  // namespace scrim::scenarios
