#include "fakes/kube/schema.h"

#include <re2/re2.h>

#include <set>

#include "fakes/kube/built_in/checks.h"

namespace scrim::fakes {
namespace {

struct Bounds {
  Bounds(const Json& openapi, const char* least_key, const char* most_key, const char* unit)
      : least(At(openapi, {least_key})), most(At(openapi, {most_key})), unit(unit) {}

  void Check(const Field& value, const Json& amount) const {
    if (!least.is_null() && amount < least)
      value.Invalid(fmt::format("must be at least {}{}", Dump(least), unit));
    if (!most.is_null() && amount > most)
      value.Invalid(fmt::format("must be at most {}{}", Dump(most), unit));
  }

  Json least;
  Json most;
  const char* unit;
};

bool HasType(const Json& value, const std::string& type) {
  if (type == "integer") return value.is_integer();
  return type.empty() || type == value.type_name();
}

}  // namespace

/// The schema of one value, read once, since every write goes through it.
class Schema::Rule {
 public:
  explicit Rule(const Json& openapi)
      : type_(StringAt(openapi, {"type"})),
        nullable_(At(openapi, {"nullable"}) == true),
        is_resource_(At(openapi, {"x-kubernetes-embedded-resource"}) == true),
        is_set_(StringAt(openapi, {"x-kubernetes-list-type"}) == "set"),
        preserves_(!openapi.is_object() ||
                   At(openapi, {"x-kubernetes-preserve-unknown-fields"}) == true),
        int_or_string_(At(openapi, {"x-kubernetes-int-or-string"}) == true),
        not_empty_(At(openapi, {kNotEmptyKey}) == true),
        unique_by_(StringAt(openapi, {kUniqueByKey})),
        needs_one_(openapi.contains(kOneOfKey)),
        exclusive_(At(openapi, {needs_one_ ? kOneOfKey : kAtMostOneOfKey})),
        key_format_(openapi.contains(kKeyFormatKey) ? FindFieldCheck(openapi[kKeyFormatKey].text())
                                                    : nullptr),
        choices_(At(openapi, {"enum"})),
        number_(openapi, "minimum", "maximum", ""),
        length_(openapi, "minLength", "maxLength", " characters"),
        item_count_(openapi, "minItems", "maxItems", " items"),
        key_count_(openapi, "minProperties", "maxProperties", " keys"),
        items_(Read(At(openapi, {"items"}))),
        other_fields_(Read(At(openapi, {"additionalProperties"}))) {
    if (const std::string& pattern = StringAt(openapi, {"pattern"}); !pattern.empty())
      pattern_ = std::make_unique<RE2>(pattern, RE2::Quiet);
    for (const auto& [key, field] : At(openapi, {"properties"}).members()) {
      if (!field.is_null()) fields_[key] = Read(field);
      if (field.contains("default")) defaults_[key] = field["default"];
    }
    for (const Json& key : At(openapi, {"required"}).elements()) {
      if (key.is_string()) required_.push_back(key.text());
    }
    for (const Json& name : At(openapi, {kChecksKey}).elements()) {
      if (const FieldCheck check = FindFieldCheck(name.text())) checks_.push_back(check);
    }
  }

  /// A part that several schemas share is read once.
  static std::shared_ptr<const Rule> Read(const Json& openapi) {
    return TryDecode(
        openapi, +[](const Field& schema) { return Rule(schema.json()); });
  }

  /// What needs no change stays shared with `value`.
  Json Conformed(const Json& value, const Json& stored, bool root) const {
    Json result = value;
    if (value.Shares(stored)) return result;
    for (std::size_t i = 0; items_ != nullptr && i < value.elements().size(); ++i) {
      Json item = items_->Conformed(value[i], stored[i], false);
      if (item != value[i]) result[i] = std::move(item);
    }
    if (!value.is_object()) return result;
    const auto is_meta = [&](std::string_view key) {
      return (root || is_resource_) && (key == "apiVersion" || key == "kind" || key == "metadata");
    };
    const auto is_dropped = [&](const auto& member) {
      const auto& [key, inner] = member;
      return (inner.is_null() || !stored.contains(key)) && !is_meta(key) && !Keeps(key, inner);
    };
    if (std::ranges::any_of(value.members(), is_dropped))
      std::erase_if(result.mutable_map(), is_dropped);
    for (const auto& [key, fallback] : defaults_.members()) result.SetIfMissing(key, fallback);
    const Json pruned = result;
    for (const auto& [key, inner] : pruned.members()) {
      if (!inner.is_structured() || inner.Shares(stored[key]) || is_meta(key)) continue;
      const Rule* rule = RuleOf(key);
      if (rule != nullptr) result.Set(key, rule->Conformed(inner, stored[key], false));
    }
    return result;
  }

  void Check(const Field& value, const Json* old) const {
    const Json& json = value.json();
    if (old != nullptr && json == *old) return;
    if (json.is_null() && nullable_) return;
    if (!HasType(json, type_)) {
      const bool lacks_quotes = type_ == "string" && !json.is_structured() && !json.is_null();
      return value.Invalid("must be of type " + type_ + (lacks_quotes ? " (quote it)" : ""));
    }
    if (int_or_string_ && !json.is_integer() && !json.is_string())
      return value.Invalid("must be a whole number or a string");
    if (not_empty_ && (json.is_empty_string() || (json.is_array() && json.empty())))
      value.Invalid("must not be empty");
    if (!choices_.empty() && std::ranges::count(choices_.elements(), json) == 0)
      ReportChoice(value);
    if (json.is_number()) number_.Check(value, json);
    if (json.is_string()) CheckText(value);
    if (json.is_array()) CheckItems(value);
    if (json.is_object()) CheckFields(value, old);
    for (const FieldCheck check : checks_) check(value);
  }

 private:
  /// Null for an unknown field.
  const Rule* RuleOf(const std::string& key) const {
    const auto declared = fields_.find(key);
    return (declared != fields_.end() ? declared->second : other_fields_).get();
  }

  bool Keeps(const std::string& key, const Json& value) const {
    const Rule* rule = RuleOf(key);
    return rule == nullptr ? preserves_ : !value.is_null() || rule->nullable_;
  }

  void ReportChoice(const Field& value) const {
    Json::Elements shown = choices_.elements();
    std::erase(shown, Json(""));
    value.Invalid(fmt::format("{} is not one of {}", Dump(value.json()), Dump(shown)));
  }

  void CheckKey(const Field& map, const Json& key) const {
    const auto valid = Decode(key, key_format_);
    if (!valid) map.Invalid("a key " + valid.error().problem);
  }

  void CheckExclusiveFields(const Field& value) const {
    const auto count = std::ranges::count_if(exclusive_.elements(), [&value](const Json& key) {
      const Json& inner = value.json()[key.text()];
      return !inner.is_null() && !inner.is_empty_string();
    });
    if (count > 1 || (needs_one_ && count == 0))
      value.Invalid(
          fmt::format("takes {} one of {}", needs_one_ ? "exactly" : "at most", Dump(exclusive_)));
  }

  void CheckText(const Field& value) const {
    const std::string& text = value.json().text();
    length_.Check(value, text.size());
    if (pattern_ != nullptr && pattern_->ok() && !RE2::PartialMatch(text, *pattern_))
      value.Invalid(fmt::format("{} must match {}", Quote(text), pattern_->pattern()));
  }

  void CheckItems(const Field& value) const {
    item_count_.Check(value, value.json().size());
    std::set<Json> seen;
    for (const Field& item : value.Items()) {
      if (items_ != nullptr) items_->Check(item, nullptr);
      if (is_set_ && !seen.insert(item.json()).second) item.Invalid("is there twice");
      const Json& identity = item.json()[unique_by_];
      if (!unique_by_.empty() && !identity.text().empty() && !seen.insert(identity).second)
        item[unique_by_].Invalid(Quote(identity.text()) + " is used twice");
    }
  }

  void CheckFields(const Field& value, const Json* old) const {
    key_count_.Check(value, value.json().size());
    for (const std::string& key : required_) value.Required(key);
    for (const auto& [key, inner] : value.json().members()) {
      const Json* old_inner = old != nullptr ? old->find(key) : nullptr;
      if (old_inner != nullptr && inner == *old_inner) continue;
      if (const Rule* rule = RuleOf(key)) rule->Check(value[key], old_inner);
      if (key_format_ != nullptr) CheckKey(value, key);
    }
    if (!exclusive_.is_null()) CheckExclusiveFields(value);
  }

  std::string type_;
  bool nullable_;
  bool is_resource_;
  bool is_set_;
  bool preserves_;  // Unknown fields.
  bool int_or_string_;
  bool not_empty_;
  std::string unique_by_;
  bool needs_one_;  // Of `exclusive_`.
  Json exclusive_;
  FieldCheck key_format_;
  Json choices_;
  Bounds number_;
  Bounds length_;
  Bounds item_count_;
  Bounds key_count_;
  std::unique_ptr<const RE2> pattern_;
  std::shared_ptr<const Rule> items_;
  std::shared_ptr<const Rule> other_fields_;
  std::map<std::string, std::shared_ptr<const Rule>> fields_;
  std::vector<FieldCheck> checks_;
  Json defaults_;
  Strings required_;
};

Schema::Schema(const Json& openapi) : root_(Rule::Read(openapi)) {}

void Schema::PruneAndDefault(Json& object, const Json& stored) const {
  if (root_ != nullptr) object = root_->Conformed(object, stored, true);
}

void Schema::Check(const Field& object, const Json* old) const {
  if (root_ != nullptr) root_->Check(object, old);
}

}  // namespace scrim::fakes
