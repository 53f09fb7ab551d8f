#include "scenarios/engine/json_pattern.h"

#include "kube/quantity.h"

namespace scrim::scenarios {
namespace {

std::string FormatJsonValue(const Json& value) {
  constexpr std::size_t kMaxLength = 200;
  if (value.is_null()) return "nothing";
  const std::string text = Dump(value);
  return text.size() > kMaxLength ? fmt::format("{:.{}}...", text, kMaxLength) : text;
}

bool SatisfiesOperators(const Json& operators, const Json& actual) {
  if (operators.contains("$exists")) return operators["$exists"] == !actual.is_null();
  if (const Json* wanted = operators.find(kContainsOperator))
    return std::ranges::any_of(
        actual.elements(), [wanted](const Json& item) { return MatchesPattern(*wanted, item); });
  const Json number = actual.is_null() ? Json(0) : actual;
  return number.is_number() && (!operators.contains("$gte") || number >= operators["$gte"]) &&
         (!operators.contains("$lte") || number <= operators["$lte"]);
}

bool MatchesAtTopLevel(const Json& pattern, const Json& actual) {
  if (IsPatternOperator(pattern)) return SatisfiesOperators(pattern, actual);
  if (pattern.is_object()) return actual.is_object() || actual.is_null();
  if (pattern.is_array())
    return (actual.is_array() || actual.is_null()) && actual.size() == pattern.size();
  return pattern == actual || (actual.is_null() && (pattern == 0 || pattern == false));
}

/// A cluster stores `cpu: 0.5` as "500m".
bool IsSameQuantity(const std::string& key, const Json& pattern, const Json& actual) {
  if (!key.ends_with("cpu") && !key.ends_with("memory") && !key.ends_with("storage")) return false;
  const auto parse = [](const Json& value) {
    return kube::ParseQuantity(value.is_number() ? Dump(value) : value.text());
  };
  return parse(pattern) && parse(pattern) == parse(actual);
}

}  // namespace

// `$` sorts before every letter and digit, so an operator is a map's first key.
bool IsPatternOperator(const Json& pattern) {
  return pattern.is_object() && !pattern.empty() && pattern.members()[0].first.starts_with('$');
}

void CheckPattern(const Field& pattern) {
  if (pattern.json().is_array()) {
    for (const Field& item : pattern.Items()) CheckPattern(item);
  } else if (IsPatternOperator(pattern.json())) {
    pattern.AllowOnly({"$gte", "$lte", "$exists", kContainsOperator}, "operator");
    for (const std::string& key : pattern.Keys()) {
      const bool is_bound = key == "$gte" || key == "$lte";
      if (is_bound && !pattern[key].json().is_number()) pattern[key].Invalid("must be a number");
      if (!is_bound && pattern.json().size() > 1) pattern[key].Invalid("must stand alone");
      if (key == "$exists") pattern.Required(key).Bool();
      if (key == kContainsOperator) CheckPattern(pattern.Required(key));
    }
  } else if (pattern.json().is_object()) {
    for (const std::string& key : pattern.Keys()) CheckPattern(pattern[key]);
  }
}

Result<Json> ExpandPattern(const Json& pattern,
                           const std::function<Result<Json>(const std::string&)>& value_of) {
  if (pattern.text().starts_with('$')) return value_of(pattern.text());
  Json expanded = pattern;
  for (std::size_t i = 0; i < pattern.elements().size(); ++i) {
    ASSIGN_OR_RETURN(Json item, ExpandPattern(pattern[i], value_of));
    if (item != pattern[i]) expanded[i] = std::move(item);
  }
  for (const auto& [key, inner] : pattern.members()) {
    ASSIGN_OR_RETURN(Json value, ExpandPattern(inner, value_of));
    expanded.Set(key, std::move(value));
  }
  return expanded;
}

bool MatchesPattern(const Json& pattern, const Json& actual) {
  return CountMismatches(pattern, actual) == 0;
}

int CountMismatches(const Json& pattern, const Json& actual) {
  if (!MatchesAtTopLevel(pattern, actual)) return 1;
  if (IsPatternOperator(pattern)) return 0;
  int count = 0;
  for (std::size_t i = 0; i < pattern.elements().size(); ++i)
    count += CountMismatches(pattern[i], actual[i]);
  for (const auto& [key, inner] : pattern.members()) {
    if (!IsSameQuantity(key, inner, actual[key])) count += CountMismatches(inner, actual[key]);
  }
  return count;
}

std::optional<std::string> FirstMismatch(const Json& pattern, const Json& actual,
                                         Redaction redaction, const std::string& path) {
  if (!MatchesAtTopLevel(pattern, actual)) {
    bool redacted = false;
    const PlaceholderGenerator placeholder_for = [&redacted](const std::string& /*value*/) {
      redacted = true;
      return "redacted";
    };
    const std::string want =
        FormatJsonValue(IsPatternOperator(pattern) && !pattern.contains(kContainsOperator)
                            ? pattern
                            : redaction.Apply(pattern, placeholder_for));
    const std::string found = FormatJsonValue(redaction.Apply(actual, placeholder_for));
    return fmt::format("{}: want {}, have {}{}{}", path, want, want == found ? "another " : "",
                       found, redacted ? "; --no-redact shows the values" : "");
  }
  if (!pattern.is_structured() || IsPatternOperator(pattern)) return std::nullopt;
  for (std::size_t i = 0; i < pattern.elements().size(); ++i) {
    if (auto found =
            FirstMismatch(pattern[i], actual[i], redaction, fmt::format("{}[{}]", path, i)))
      return found;
  }
  for (const auto& [key, inner] : pattern.members()) {
    if (IsSameQuantity(key, inner, actual[key])) continue;
    const std::string place = path.empty() ? key : fmt::format("{}.{}", path, key);
    if (auto found = FirstMismatch(inner, actual[key], redaction.ForChild(actual, key), place))
      return found;
  }
  return std::nullopt;
}

}  // namespace scrim::scenarios
