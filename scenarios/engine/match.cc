#include "scenarios/engine/match.h"

namespace scrim::scenarios {
namespace {

// `$` sorts before every letter and digit, so an operator is a map's first key.
bool IsOperator(const Json& pattern) {
  return pattern.is_object() && !pattern.empty() && pattern.begin().key().starts_with('$');
}

std::string Show(const Json& value) {
  constexpr std::size_t kLongest = 200;
  if (value.is_null()) return "nothing";
  const std::string text = Dump(value);
  return text.size() > kLongest ? fmt::format("{:.{}}...", text, kLongest) : text;
}

bool Satisfies(const Json& operators, const Json& have) {
  if (operators.contains("$exists")) return operators["$exists"] == !have.is_null();
  const Json number = have.is_null() ? Json(0) : have;
  return number.is_number() && number >= operators.value("$gte", number) &&
         number <= operators.value("$lte", number);
}

bool MatchesAsWhole(const Json& pattern, const Json& have) {
  if (IsOperator(pattern)) return Satisfies(pattern, have);
  if (pattern.is_object()) return have.is_object() || have.is_null();
  if (pattern.is_array())
    return (have.is_array() || have.is_null()) && have.size() == pattern.size();
  return pattern == have || (have.is_null() && (pattern == 0 || pattern == false));
}

}  // namespace

void CheckPattern(const Field& pattern) {
  if (pattern.json().is_array()) {
    for (const Field& item : pattern.Items()) CheckPattern(item);
  } else if (IsOperator(pattern.json())) {
    pattern.AllowOnly({"$gte", "$lte", "$exists"}, "operator");
    for (const std::string& key : pattern.Keys()) {
      if (key != "$exists" && !pattern[key].json().is_number())
        pattern[key].Invalid("must be a number");
      if (key == "$exists" && pattern.json().size() > 1) pattern[key].Invalid("must stand alone");
      if (key == "$exists") pattern.Required(key).Bool();
    }
  } else if (pattern.json().is_object()) {
    for (const std::string& key : pattern.Keys()) CheckPattern(pattern[key]);
  }
}

std::optional<std::string> Mismatch(const Json& pattern, const Json& have, Redaction redaction,
                                    const std::string& path) {
  if (!MatchesAsWhole(pattern, have)) {
    bool redacted = false;
    const StandIn stand_in = [&redacted](const std::string& /*value*/) {
      redacted = true;
      return "redacted";
    };
    const std::string want =
        Show(IsOperator(pattern) ? pattern : redaction.Apply(pattern, stand_in));
    const std::string found = Show(redaction.Apply(have, stand_in));
    return fmt::format("{}: want {}, have {}{}{}", path, want, want == found ? "another " : "",
                       found, redacted ? "; --no-redact shows the values" : "");
  }
  if (!pattern.is_structured() || IsOperator(pattern)) return std::nullopt;
  for (const auto& item : pattern.items()) {
    const std::string& key = item.key();
    auto found = pattern.is_array()
                     ? Mismatch(item.value(), have[std::stoul(key)], redaction,
                                fmt::format("{}[{}]", path, key))
                     : Mismatch(item.value(), At(have, {key}), redaction.Inside(have, key),
                                path.empty() ? key : fmt::format("{}.{}", path, key));
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace scrim::scenarios
