#include "scenarios/replay/retelling.h"

#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/definitions.h"
#include "model/game_server.h"

namespace scrim::scenarios {
namespace {

void DropPickedPorts(Json& server) {
  if (!At(server, {"spec", "ports"}).is_array()) return;
  for (Json& port : server["spec"]["ports"]) {
    const std::string policy = StringAt(port, {"portPolicy"});
    if (!port.is_object() || policy == "Static" || policy == "None") continue;
    port.erase("hostPort");
    if (policy == "Passthrough") port.erase("containerPort");
  }
}

}  // namespace

void Retelling::Add(Time at, Json step) {
  step["at"] = FormatDuration(
      std::chrono::floor<std::chrono::milliseconds>(std::max<Duration>(at - start, 0s)));
  step["try"] = true;
  steps.push_back(std::move(step));
}

Writer Retelling::WriterOf(const FieldChange& change, const Strings& path) const {
  return change.writer != Writer::kUnknown || change.after == nullptr
             ? change.writer
             : writers.OfField(*change.after, path);
}

Json RefTo(const kube::Resource& resource, const kube::Key& key) {
  Json ref = {{"ref", Lowercase(resource.kind) + "/" + key.name}};
  if (!key.ns.empty() && key.ns != "default") ref["namespace"] = key.ns;
  return ref;
}

Json ForRestoring(Json object) {
  Json& metadata = object["metadata"];
  for (const char* key : {"managedFields", "resourceVersion", "selfLink"}) metadata.erase(key);
  if (At(metadata, {"annotations"}).is_object()) {
    metadata["annotations"].erase(kube::kLastAppliedAnnotation);
    if (metadata["annotations"].empty()) metadata.erase("annotations");
  }
  if (At(object, {"status"}).contains("images")) object["status"].erase("images");
  return object;
}

Json ForApplying(const kube::Resource& resource, const Json& object) {
  Json manifest = kube::NewObject(resource, kube::KeyOf(object));
  const Json trimmed = ForRestoring(object);
  for (const char* map : {"labels", "annotations"}) {
    if (const Json& given = At(trimmed, {"metadata", map}); !given.empty())
      manifest["metadata"][map] = given;
  }
  manifest["spec"] = At(object, {"spec"});
  if (resource.Is(model::kGameServers)) DropPickedPorts(manifest);
  // The cluster's CRDs may have kept fields that `apply` refuses.
  if (At(manifest, {"spec", "template"}).is_object())
    model::DropUnknownPodFields(resource.Is(model::kGameServers) ? manifest
                                                                 : manifest["spec"]["template"]);
  return manifest;
}

}  // namespace scrim::scenarios
