#include "fakes/kube/schema.h"

#include <re2/re2.h>

#include <set>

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
  if (type == "integer") return value.is_number_integer();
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
        choices_(At(openapi, {"enum"})),
        number_(openapi, "minimum", "maximum", ""),
        length_(openapi, "minLength", "maxLength", " characters"),
        item_count_(openapi, "minItems", "maxItems", " items"),
        key_count_(openapi, "minProperties", "maxProperties", " keys"),
        items_(Read(At(openapi, {"items"}))),
        other_fields_(Read(At(openapi, {"additionalProperties"}))) {
    if (const std::string& pattern = StringAt(openapi, {"pattern"}); !pattern.empty())
      pattern_ = std::make_unique<RE2>(pattern, RE2::Quiet);
    for (const auto& [key, field] : At(openapi, {"properties"}).items()) {
      if (!field.is_null()) fields_[key] = Read(field);
      if (field.contains("default")) defaults_[key] = field["default"];
    }
    for (const Json& key : At(openapi, {"required"})) {
      if (key.is_string()) required_.push_back(key.get<std::string>());
    }
  }

  static std::unique_ptr<const Rule> Read(const Json& openapi) {
    return openapi.is_null() ? nullptr : std::make_unique<const Rule>(openapi);
  }

  void Conform(Json& value, bool root) const {
    if (value.is_array() && items_ != nullptr) {
      for (Json& item : value) items_->Conform(item, false);
    }
    if (!value.is_object()) return;
    const auto is_meta = [&](const std::string& key) {
      return (root || is_resource_) && (key == "apiVersion" || key == "kind" || key == "metadata");
    };
    auto& members = value.get_ref<Json::object_t&>();
    std::erase_if(members, [&](const auto& member) {
      return !is_meta(member.first) && !Keeps(member.first, member.second);
    });
    members.insert(defaults_.begin(), defaults_.end());
    for (auto& [key, inner] : members) {
      if (!inner.is_structured() || is_meta(key)) continue;
      if (const Rule* rule = RuleOf(key)) rule->Conform(inner, false);
    }
  }

  void Check(const Field& value, const Json* old) const {
    const Json& json = value.json();
    if (old != nullptr && json == *old) return;
    if (json.is_null() && nullable_) return;
    if (!HasType(json, type_)) return value.Invalid("must be of type " + type_);
    if (!choices_.empty() && std::find(choices_.begin(), choices_.end(), json) == choices_.end())
      value.Invalid(fmt::format("{} is not one of {}", Dump(json), Dump(choices_)));
    if (json.is_number()) number_.Check(value, json);
    if (json.is_string()) CheckText(value);
    if (json.is_array()) CheckItems(value);
    if (json.is_object()) CheckFields(value, old);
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

  void CheckText(const Field& value) const {
    const std::string& text = StringAt(value.json(), {});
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
    }
  }

  void CheckFields(const Field& value, const Json* old) const {
    key_count_.Check(value, value.json().size());
    for (const std::string& key : required_) value.Required(key);
    for (const auto& [key, inner] : value.json().get_ref<const Json::object_t&>()) {
      if (const Rule* rule = RuleOf(key))
        rule->Check(value[key], old != nullptr ? FindMember(*old, key) : nullptr);
    }
  }

  std::string type_;
  bool nullable_;
  bool is_resource_;
  bool is_set_;
  bool preserves_;  // Unknown fields.
  Json choices_;
  Bounds number_;
  Bounds length_;
  Bounds item_count_;
  Bounds key_count_;
  std::unique_ptr<const RE2> pattern_;
  std::unique_ptr<const Rule> items_;
  std::unique_ptr<const Rule> other_fields_;
  std::map<std::string, std::unique_ptr<const Rule>> fields_;
  Json::object_t defaults_;
  Strings required_;
};

Schema::Schema(const Json& openapi) : root_(Rule::Read(openapi)) {}

void Schema::PruneAndDefault(Json& object) const {
  if (root_ != nullptr) root_->Conform(object, true);
}

void Schema::Check(const Field& object, const Json* old) const {
  if (root_ != nullptr) root_->Check(object, old);
}

}  // namespace scrim::fakes
