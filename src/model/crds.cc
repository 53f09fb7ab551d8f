#include "model/crds.h"

#include "kube/manifest.h"
#include "kube/meta.h"
#include "kube/unknown_fields.h"
#include "model/game_server.h"

namespace scrim::model {

const std::vector<Json>& CustomResourceDefinitions() {
  static const std::vector<Json> kDefinitions = [] {
    constexpr const char* kText =
#include "crds/crds.inc"
        ;
    std::vector<Json> definitions;
    const auto keep = [&definitions](Document document) -> Result<void> {
      definitions.push_back(std::move(document.json));
      return {};
    };
    const auto unpack = [&keep](Document document) {
      return kube::ForEachObject(std::move(document), keep);
    };
    ReadDocuments("proto/crds", kText, {.document = unpack});  // Contract tests catch errors.
    return definitions;
  }();
  return kDefinitions;
}

const Json& CrdVersionOf(const kube::Resource& resource) {
  const auto definition = std::ranges::find(CustomResourceDefinitions(), resource.Name(),
                                            [](const Json& one) { return kube::KeyOf(one).name; });
  return At(*definition, {"spec", "versions"})[0];
}

Strings DropUnknownPodFields(Json& server) {
  static const Json& schema =
      At(CrdVersionOf(kGameServers),
         {"schema", "openAPIV3Schema", "properties", "spec", "properties", "template"});
  if (!At(server, {"spec", "template"}).is_object()) return {};
  return kube::DropUnknownFields(schema, server["spec"]["template"]);
}

Json ParseBuiltInYaml(const char* text) {
  Json value;
  ReadDocuments("built-in", text, {.document = [&value](Document document) -> Result<void> {
                  value = std::move(document.json);
                  return {};
                }});
  return value;
}

}  // namespace scrim::model
