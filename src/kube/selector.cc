#include "kube/selector.h"

#include <algorithm>

#include "kube/names.h"

namespace scrim::kube {
namespace {

using Operator = Selector::Operator;

/// Splits at the commas outside parentheses.
Strings SplitRequirements(std::string_view text) {
  Strings parts(1);
  bool in_set = false;
  for (const char c : text) {
    if (c == '(' || c == ')') in_set = c == '(';
    if (c == ',' && !in_set) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

/// Reads what follows the key.
Result<void> ParseCondition(std::string_view rest, Selector::Requirement& requirement) {
  const auto take = [&rest](std::string_view word) {
    const bool found = rest.starts_with(word);
    if (found) rest = Trim(rest.substr(word.size()));
    return found;
  };
  const auto set = [&](Operator op, std::string_view values) {
    requirement.op = op;
    for (const std::string& value : Split(values, ','))
      requirement.values.emplace_back(Trim(value));
    return Result<void>();
  };
  if (take("==") || take("=")) return set(Operator::kIn, rest);
  if (take("!=")) return set(Operator::kNotIn, rest);
  if (const bool greater = take(">"); greater || take("<")) {
    if (!ParseInt(rest)) return Fail("{} is not a whole number", Quote(rest));
    return set(greater ? Operator::kGreaterThan : Operator::kLessThan, rest);
  }
  const bool in = take("in");
  if (!in && !take("notin"))
    return Fail("expected =, !=, in or notin after {}", Quote(requirement.key));
  if (!take("(") || !rest.ends_with(')')) return Fail("a set of values goes in parentheses");
  return set(in ? Operator::kIn : Operator::kNotIn, rest.substr(0, rest.size() - 1));
}

Result<Selector::Requirement> ParseRequirement(std::string_view text) {
  const bool negated = text.starts_with('!');
  const std::size_t key_end =
      negated ? text.size() : std::min(text.find_first_of(" \t=!<>("), text.size());
  Selector::Requirement requirement{std::string(Trim(text.substr(negated ? 1 : 0, key_end))),
                                    negated ? Operator::kDoesNotExist : Operator::kExists};
  if (!IsQualifiedName(requirement.key))
    return Fail("{} is not a label key", Quote(requirement.key));
  if (key_end < text.size()) {
    RETURN_IF_ERROR(ParseCondition(Trim(text.substr(key_end)), requirement));
  }
  for (const std::string& value : requirement.values) {
    if (!IsLabelValue(value)) return Fail("{} is not a label value", Quote(value));
  }
  return requirement;
}

bool Holds(const Selector::Requirement& requirement, const StringMap& labels) {
  const auto label = labels.find(requirement.key);
  if (label == labels.end()) {
    return requirement.op == Operator::kNotIn || requirement.op == Operator::kDoesNotExist;
  }
  const bool listed = std::ranges::count(requirement.values, label->second) > 0;
  const auto number = ParseInt(label->second);
  switch (requirement.op) {
    case Operator::kIn:
      return listed;
    case Operator::kNotIn:
      return !listed;
    case Operator::kExists:
      return true;
    case Operator::kDoesNotExist:
      return false;
    case Operator::kGreaterThan:
      return number && number > ParseInt(requirement.values[0]);
    case Operator::kLessThan:
      return number && number < ParseInt(requirement.values[0]);
  }
  return false;
}

}  // namespace

Result<Selector> Selector::Parse(std::string_view text) {
  Selector selector;
  if (Trim(text).empty()) return selector;
  for (const std::string& part : SplitRequirements(text)) {
    Result<Requirement> requirement = ParseRequirement(Trim(part));
    if (!requirement) return Fail("bad selector {}: {}", Quote(text), requirement.error().message);
    selector.requirements.push_back(std::move(*requirement));
  }
  return selector;
}

Selector Selector::Of(const StringMap& labels) {
  Selector selector;
  for (const auto& [key, value] : labels)
    selector.requirements.push_back({key, Operator::kIn, {value}});
  return selector;
}

bool Selector::Matches(const StringMap& labels) const {
  return std::ranges::all_of(requirements,
                             [&](const Requirement& one) { return Holds(one, labels); });
}

Result<void> Selector::Check() const {
  for (const auto& [key, op, values] : requirements) {
    if (!IsQualifiedName(key)) return Fail("{} is not a label key", Quote(key));
    if (values.empty() != (op == Operator::kExists || op == Operator::kDoesNotExist))
      return Fail("the operator for {} takes {} values", Quote(key),
                  values.empty() ? "some" : "no");
    for (const std::string& value : values) {
      if (!IsLabelValue(value)) return Fail("{} is not a label value", Quote(value));
    }
  }
  return {};
}

std::string Selector::ToString() const {
  Strings parts;
  for (const auto& [key, op, values] : requirements) {
    const std::string set = Join(values, ",");
    // In the order of Operator.
    const Strings forms{
        fmt::format("{} in ({})", key, set), fmt::format("{} notin ({})", key, set), key, "!" + key,
        fmt::format("{}>{}", key, set),      fmt::format("{}<{}", key, set)};
    parts.push_back(forms[static_cast<std::size_t>(op)]);
  }
  return Join(parts, ",");
}

Selector ReadSelector(const Field& selector) {
  Selector read = Selector::Of(selector["matchLabels"].Map());
  for (const Field& expression : selector["matchExpressions"].Items()) {
    read.requirements.push_back({expression.Required("key").String(),
                                 expression.Required("operator")
                                     .Choice<Operator>({"In", "NotIn", "Exists", "DoesNotExist"}),
                                 expression["values"].StringList()});
  }
  return read;
}

}  // namespace scrim::kube
