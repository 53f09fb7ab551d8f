#include "scenarios/engine/read/futile_checks.h"

#include <set>

#include "allocation/schema.h"
#include "fakes/kube/built_in/schemas.h"
#include "fakes/kube/unknown_fields.h"
#include "fakes/xds/proto_json.h"
#include "kube/meta.h"
#include "scenarios/engine/json_pattern.h"
#include "sdk/rest_request.h"
#include "v1alpha1/converters.h"

namespace scrim::scenarios {
namespace {

/// The values that `values` hold under `key`, looking through lists.
Json::Elements ValuesUnder(const Json::Elements& values, const std::string& key) {
  Json::Elements found;
  for (const Json& value : values) {
    if (value.contains(key)) found.push_back(value[key]);
    std::ranges::copy(ValuesUnder(value.elements(), key), std::back_inserter(found));
  }
  return found;
}

void CollectImages(const Json& value, std::set<std::string>& images) {
  for (const Json& item : value.elements()) CollectImages(item, images);
  for (const auto& [key, inner] : value.members()) {
    const bool is_image =
        key == "image" || (key == "value" && value["path"].text().ends_with("/image"));
    if (is_image && inner.is_string()) images.insert(inner.text());
    CollectImages(inner, images);
  }
}

/// Whether they differ by a slip, in the tag or the digest, or in that one leaves out the registry.
bool IsNearMissOfImage(const std::string& typed, const std::string& used) {
  const auto shortens = [](const std::string& part, const std::string& whole) {
    const std::string padded = "/" + whole + ":";
    return padded.find("/" + part + ":") != std::string::npos ||
           padded.find("/" + part + "@") != std::string::npos;
  };
  const auto repository = [](const std::string& image) {
    const std::string name = image.substr(0, image.find('@'));
    return name.substr(0, name.find(':', name.rfind('/') + 1));
  };
  constexpr std::size_t kLongestCompared = 256;
  const std::size_t allowed = typed.size() < 6 ? 1 : 2;
  return repository(typed) == repository(used) || shortens(typed, used) || shortens(used, typed) ||
         (typed.size() > 2 && typed.size() + used.size() <= kLongestCompared &&
          EditDistance(Lowercase(typed), Lowercase(used)) <= allowed);
}

class FutileCheckFinder {
 public:
  explicit FutileCheckFinder(const Scenario& scenario) : scenario_(scenario) {
    namespaces_.insert(scenario.controller.options.lease.ns);
    for (const Step& step : scenario.steps) {
      if (const auto* patch = std::get_if<PatchStep>(&step.action))
        CollectImages(patch->body, images_);
      const auto* apply = std::get_if<ApplyStep>(&step.action);
      if (apply == nullptr) continue;
      for (const Manifest& manifest : apply->manifests) AddManifest(manifest);
    }
  }

  void CheckGames(const Field& games) const {
    for (const Field& game : games.Items()) {
      const std::string image = game["image"].String();
      if (images_.contains(image)) continue;
      for (const std::string& used : images_) {
        if (!scenario_.games.contains(used) && IsNearMissOfImage(image, used))
          game["image"].Invalid(
              fmt::format("no step uses {} (did you mean {}?)", Quote(image), Quote(used)));
      }
    }
  }

  void CheckStep(const Field& field, const Step& step) {
    if (step.options.pick) bound_names_.insert(step.options.pick->as);
    const Field body = field[step.verb];
    if (const auto* expect = std::get_if<ExpectStep>(&step.action)) {
      const auto examples = examples_.find(expect->ref.resource.Name());
      CheckValue(body["has"], SchemaOf(expect->ref.resource),
                 examples != examples_.end() ? examples->second : Json::Elements());
      CheckCount(body["count"]);
      if (!step.options.has_try) CheckNamespace(body["namespace"]);
    } else if (const auto* xds = std::get_if<XdsStep>(&step.action)) {
      if (body["has"].present()) CheckValue(body["has"], fakes::ResourceSchema(xds->type), {});
      CheckCount(body["count"]);
    } else if (const auto* allocate = std::get_if<AllocateStep>(&step.action)) {
      CheckValue(body["has"], fakes::WithObjectMeta(allocation::AllocationSchema()), {});
      if (!step.options.has_try && !allocate->rejected) CheckNamespace(body["namespace"]);
      bound_names_.insert(allocate->as);
    } else if (const auto* call = std::get_if<SdkStep>(&step.action)) {
      if (body["has"].present()) CheckValue(body["has"], sdk::RestReplySchema(call->call), {});
    } else if (const auto* apply = std::get_if<ApplyStep>(&step.action)) {
      bound_names_.insert(apply->as);
    } else if (std::holds_alternative<LoadStep>(step.action) && !step.options.has_try) {
      CheckNamespace(body["namespace"]);
    }
  }

 private:
  void AddManifest(const Manifest& manifest) {
    if (!manifest.unserved.empty()) return;
    const kube::Key key = kube::KeyOf(manifest.object);
    namespaces_.insert(manifest.resource.Is(kube::kNamespaces) ? key.name : key.ns);
    if (!scenario_.games.empty()) CollectImages(manifest.object, images_);
    // These may have fields that the schema of the preferred version lacks.
    if (!kube::UidOf(manifest.object).empty() ||
        scenario_.kinds.Find({manifest.resource.group, "", manifest.resource.plural})
                ->resource.version != manifest.resource.version)
      examples_[manifest.resource.Name()].push_back(manifest.object);
  }

  /// A view has some of the fields of the stored kind, and a check may ask that it hides the
  /// others.
  const Json& SchemaOf(const kube::Resource& resource) const {
    const apiserver::VersionConverter* converter = v1alpha1::ConverterFor(resource);
    return scenario_.kinds.Find(converter != nullptr ? converter->stored() : resource)->schema;
  }

  static void CheckCount(const Field& count) {
    if (count.json() == Json{{"$gte", 0}}) count.Invalid("of at least 0 always holds");
  }

  void CheckNamespace(const Field& ns) const {
    if (ns.present() && !namespaces_.contains(ns.String()))
      ns.Invalid(
          fmt::format("no step makes the namespace {}{}", Quote(ns.String()),
                      Suggest(ns.String(), {namespaces_.upper_bound(""), namespaces_.end()})));
  }

  /// Other text that starts with `$`, such as `$HOME`, stands for itself.
  bool IsBoundName(const Field& value) const {
    const std::string& text = value.json().text();
    if (!text.starts_with('$')) return false;
    const std::string name = Split(text.substr(1), '.')[0];
    if (!name.empty() && bound_names_.contains(name)) return true;
    for (const std::string& bound : bound_names_) {
      if (name.size() > 2 && name.size() < 64 && bound.size() > 2 && EditDistance(name, bound) <= 2)
        value.Invalid(fmt::format("no earlier step binds ${} (did you mean ${}?)", name, bound));
    }
    return false;
  }

  /// A field that one of `examples` has is allowed too.
  void CheckValue(const Field& pattern, const Json& schema, const Json::Elements& examples) const {
    const Json& json = pattern.json();
    if (json.is_null() || json == 0 || json == false || json.contains("$exists") ||
        IsBoundName(pattern))
      return;
    CheckType(pattern, schema["type"].text());
    if (json.contains(kContainsOperator))
      return CheckValue(pattern[kContainsOperator], schema["items"], examples);
    if (IsPatternOperator(json)) return;
    if (json.is_array()) {
      for (const Field& item : pattern.Items()) CheckValue(item, schema["items"], examples);
    } else if (json.is_object()) {
      for (const std::string& key : pattern.Keys()) {
        const Json& inner = fakes::SchemaOfKey(schema, key);
        const Json::Elements inner_examples = ValuesUnder(examples, key);
        if (inner.is_null() && inner_examples.empty())
          pattern[key].Invalid("there is no such field" + fakes::SuggestField(schema, key));
        CheckValue(pattern[key], inner, inner_examples);
      }
    } else if (json.is_string() && !schema["enum"].empty() &&
               std::ranges::count(examples, json) == 0) {
      Strings choices;
      for (const Json& choice : schema["enum"].elements()) choices.push_back(choice.text());
      if (std::ranges::count(choices, json.text()) == 0)
        pattern.Invalid(
            fmt::format("is never {}{}", Quote(json.text()), Suggest(json.text(), choices)));
    }
  }

  static void CheckType(const Field& pattern, const std::string& type) {
    const Json& json = pattern.json();
    std::string given = json.type_name();
    if (IsPatternOperator(json)) given = json.contains(kContainsOperator) ? "array" : "number";
    if (!type.empty() && given != (type == "integer" ? "number" : type))
      pattern.Invalid(fmt::format("is of type {}, so no {} matches it", type, given));
  }

  const Scenario& scenario_;
  std::set<std::string> namespaces_{"default", "kube-system"};
  std::set<std::string> images_;
  std::map<std::string, Json::Elements> examples_;  // By Resource::Name().
  std::set<std::string> bound_names_;
};

}  // namespace

Result<void> RefuseFutileChecks(const Document& document, const std::vector<StepDocument>& steps,
                                const Scenario& scenario) {
  FutileCheckFinder finder(scenario);
  RETURN_IF_ERROR(document.As([&](const Field& root) { finder.CheckGames(root["games"]); }));
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    RETURN_IF_ERROR(steps[i].document.As(
        [&](const Field& step) { finder.CheckStep(step, scenario.steps[i]); }));
  }
  return document.As([&](const Field& root) {
    const std::vector<Field> entries = root["always"].Items();
    for (std::size_t i = 0; i < entries.size(); ++i)
      finder.CheckStep(entries[i], scenario.invariants[i].check);
  });
}

}  // namespace scrim::scenarios
