#include "scenarios/engine/read/parameters.h"

#include <re2/re2.h>

#include "scenarios/engine/scenario_draft.h"

namespace scrim::scenarios {
namespace {

constexpr std::size_t kMaxExpandedTextBytes = 1 << 20;

std::string ReferenceTo(const std::string& name) { return "${" + name + "}"; }

/// A number and a percentage may stand for each other, as they do in a buffer or a limit.
Json ReadOverride(const Field& declared, const std::string& text) {
  const Json& fallback = declared.json();
  const bool is_amount = fallback.is_number() || fallback.text().ends_with('%');
  if ((fallback.is_string() && !is_amount) || (is_amount && text.ends_with('%'))) return text;
  Json value = ParseDocument("", text).value_or(Document()).json;
  const std::string type = is_amount ? "number" : fallback.type_name();
  if (value.type_name() != type)
    declared.Invalid(fmt::format("is of type {}, so it cannot be set to {}", type, Quote(text)));
  return value;
}

}  // namespace

Result<ParameterExpander> ParameterExpander::Read(const Document& scenario,
                                                  const StringMap& overrides) {
  return scenario.As([&overrides](const Field& root) {
    static const LazyRE2 kName{R"([A-Za-z_][\w-]{0,62})"};
    ParameterExpander expander;
    for (const std::string& name : root["params"].Keys()) {
      const Field declared = root["params"][name];
      if (!RE2::FullMatch(name, *kName)) declared.Invalid("must be a plain word, such as buffer");
      if (!declared.present()) declared.Invalid("needs a default");
      const auto given = overrides.find(name);
      expander.parameters_[name] =
          given == overrides.end()
              ? Parameter{declared.json()}
              : Parameter{ReadOverride(declared, given->second), given->second};
    }
    return expander;
  });
}

Result<void> ParameterExpander::Expand(Document& document) {
  document.json.erase("params");
  if (parameters_.empty()) return {};
  const Json written = At(document.json, {"steps"});
  const Json written_webhooks = At(document.json, {"webhooks"});
  ASSIGN_OR_RETURN(document.json, document.As([this](const Field& root) { return Expand(root); }));
  const Json steps = At(document.json, {"steps"});
  if (steps.is_array() && std::ranges::all_of(steps.elements(), &Json::is_object))
    CountRedactedUses(written, steps, At(RedactDraft({{"steps", steps}}), {"steps"}));
  const Json webhooks = At(document.json, {"webhooks"});
  if (webhooks.is_array() && std::ranges::all_of(webhooks.elements(), &Json::is_object))
    CountRedactedUses(written_webhooks, webhooks,
                      At(RedactDraft({{"webhooks", webhooks}}), {"webhooks"}));
  return {};
}

Json ParameterExpander::Expand(const Field& field) {
  Json value = field.json();
  if (value.is_array()) {
    const std::vector<Field> items = field.Items();
    for (std::size_t i = 0; i < items.size(); ++i) value[i] = Expand(items[i]);
  } else if (value.is_object()) {
    for (auto& [key, inner] : value.mutable_map()) inner = Expand(field[key]);
  } else if (const std::string& text = value.text(); text.find("${") != std::string::npos) {
    CountUses(text, uses_);
    const auto whole = parameters_.find(text.substr(2, text.size() - 3));
    if (whole == parameters_.end() || text != ReferenceTo(whole->first)) return ExpandText(field);
    return whole->second.value;
  }
  return value;
}

std::string ParameterExpander::ExpandText(const Field& field) {
  static const LazyRE2 kNextReference{R"((?s)(.*?)\$\{([\w-]{1,63})\})"};
  re2::StringPiece rest(field.json().text());
  std::string expanded;
  std::string before;
  std::string name;
  while (expanded.size() <= kMaxExpandedTextBytes &&
         RE2::Consume(&rest, *kNextReference, &before, &name)) {
    expanded += before;
    if (const auto found = parameters_.find(name); found != parameters_.end()) {
      const Json& value = found->second.value;
      expanded += value.is_string() ? value.text() : Dump(value);
      continue;
    }
    expanded += ReferenceTo(name);
    for (const auto& [declared, parameter] : parameters_) {
      if (name.size() > 3 && EditDistance(name, declared) == 1)
        field.Invalid(fmt::format("no parameter is named {} (did you mean {}?)", Quote(name),
                                  Quote(declared)));
    }
  }
  if (expanded.size() > kMaxExpandedTextBytes) field.Invalid("expands to more than 1 MiB");
  return expanded + std::string(rest);
}

void ParameterExpander::CountUses(const std::string& text, std::map<std::string, int>& uses) const {
  for (const auto& [name, parameter] : parameters_) {
    if (text.find(ReferenceTo(name)) != std::string::npos) ++uses[name];
  }
}

void ParameterExpander::CountRedactedUses(const Json& written, const Json& expanded,
                                          const Json& redacted) {
  if (expanded == redacted) return;
  for (std::size_t i = 0; i < written.elements().size(); ++i)
    CountRedactedUses(written[i], expanded[i], redacted[i]);
  for (const auto& [key, inner] : written.members())
    CountRedactedUses(inner, expanded[key], redacted[key]);
  CountUses(written.text(), redacted_uses_);
}

Result<Parameters> ParameterExpander::Finish(const Document& scenario) {
  for (auto& [name, parameter] : parameters_) {
    parameter.is_secret = uses_[name] > 0 && redacted_uses_[name] == uses_[name];
    if (parameter.override_text && uses_[name] == 0)
      return Fail(
          "{}: setting {} changes nothing, since no value has {}; it does not expand in files of "
          "manifests, so use a patch step",
          scenario.Location({"params", name}), name, ReferenceTo(name));
  }
  return parameters_;
}

Result<void> CheckOverridesAreDeclared(const std::vector<Scenario>& scenarios,
                                       const StringMap& overrides) {
  std::set<std::string> declared;
  for (const Scenario& scenario : scenarios) {
    for (const auto& [name, parameter] : scenario.parameters) declared.insert(name);
  }
  for (const auto& [name, text] : overrides) {
    if (!declared.contains(name))
      return Fail("no scenario has {} in its params{}", Quote(name),
                  Suggest(name, {declared.begin(), declared.end()}));
  }
  return {};
}

}  // namespace scrim::scenarios
