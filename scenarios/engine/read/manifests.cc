#include "scenarios/engine/read/manifests.h"

#include "fakes/kube/validation.h"
#include "kube/manifest.h"
#include "kube/meta.h"
#include "scenarios/engine/read/fields.h"
#include "scenarios/engine/read/nodes.h"
#include "v1alpha1/converters.h"

namespace scrim::scenarios {
namespace {

struct ApplyOptions {
  ApplyStep apply;
  std::string ns;
  std::vector<JsonPath> sources;
};

ApplyOptions ReadApplyOptions(const Field& step) {
  step.AllowOnly({"apply", "namespace", "as", "rejected", "at", "try", "pick"});
  ApplyOptions options{{.as = ReadVariableName(step["as"]), .rejected = ReadRejected(step)},
                       ReadNamespace(step["namespace"], "")};
  if (step["as"].present() && options.apply.rejected)
    step["as"].Invalid("cannot name an object that is rejected");
  const Field apply = step.Required("apply");
  for (const Field& source : apply.json().is_array() ? apply.Items() : std::vector{apply}) {
    if (!source.json().is_string() && !source.json().is_object())
      source.Invalid("must be a path or an object");
    options.sources.push_back(apply.json().is_array()
                                  ? JsonPath{"apply", std::to_string(options.sources.size())}
                                  : JsonPath{"apply"});
  }
  return options;
}

Result<void> ReadSource(const Document& source, Files& files, Scenario& scenario,
                        const DocumentSink& sink) {
  if (source.json.is_object()) return kube::ForEachObject(source, sink);
  const auto prefix_position = [&](const Error& error) {
    return Error{source.Location() + ": " + error.message};
  };
  const std::string path = ResolvePath(FolderOf(source.file), source.json.text());
  ASSIGN_OR_RETURN(const Strings paths,
                   kube::ListManifests(files, path).map_error(prefix_position));
  for (const std::string& file : paths) {
    scenario.referenced_files.push_back(file);
    RETURN_IF_ERROR(kube::ReadManifests(files, file, sink).map_error(prefix_position));
  }
  return {};
}

Result<Manifest> PrepareManifest(Document document, const ApplyOptions& options,
                                 Scenario& scenario) {
  fakes::Kinds& kinds = scenario.kinds;
  const std::string location = document.file == scenario.file ? "" : document.Location();
  if (const Result<void> served = kinds.CheckServed(document.json);
      !served && kube::UidOf(document.json).empty()) {
    if (!options.apply.rejected)
      return Fail("{}: {}", document.Location({"kind"}), served.error().message);
    return Manifest{{.kind = StringAt(document.json, {"kind"})},
                    std::move(document.json),
                    location,
                    served.error().message};
  }
  // A restored object goes straight into the store, so it is converted to the stored version here.
  if (const auto* converter = v1alpha1::ConverterFor(kinds.FindOrAssume(document.json).resource);
      converter != nullptr && !kube::UidOf(document.json).empty())
    document.json = apiserver::ToStoredObject(*converter, std::move(document.json), Json());
  const fakes::Kind& kind = kinds.FindOrAssume(document.json);
  // A step that expects a refusal leaves the checking to the API.
  if (!options.apply.rejected || !kube::UidOf(document.json).empty()) {
    RETURN_IF_ERROR(document.As([&](const Field& object) { fakes::CheckShape(kind, object); }));
  }
  const std::string object_ns = kube::KeyOf(document.json).ns;
  Json& metadata = document.json["metadata"];
  if (!kind.resource.namespaced) {
    metadata.erase("namespace");
  } else if (object_ns.empty()) {
    metadata["namespace"] = options.ns.empty() ? "default" : options.ns;
  } else if (!options.ns.empty() && object_ns != options.ns) {
    return Fail("{}: this object is in namespace {}, but its step says {}",
                document.Location({"metadata", "namespace"}), Quote(object_ns), Quote(options.ns));
  }
  return Manifest{kind.resource, std::move(document.json), location};
}

}  // namespace

Result<ApplyStep> ReadApplyStep(const Document& step, Files& files, Scenario& scenario) {
  ASSIGN_OR_RETURN(ApplyOptions options, step.As(ReadApplyOptions));
  std::vector<Document> documents;
  const auto collect = [&](Document document) {
    scenario.kinds.Define(document.json);
    documents.push_back(std::move(document));
    return Result<void>();
  };
  for (const JsonPath& source : options.sources) {
    RETURN_IF_ERROR(ReadSource(step.Subdocument(source), files, scenario, collect));
  }
  if (documents.empty()) return Fail("{}: there is no object to apply", step.Location());
  if (!options.apply.as.empty() && documents.size() > 1) {
    return Fail("{}: \"as\" names one object, but this step applies {}", step.Location({"as"}),
                documents.size());
  }
  for (Document& document : documents) {
    ASSIGN_OR_RETURN(Manifest manifest, PrepareManifest(std::move(document), options, scenario));
    if (manifest.resource.Is(kube::kNodes)) AddKubeletReport(manifest.object, scenario.node_names);
    options.apply.manifests.push_back(std::move(manifest));
  }
  return std::move(options.apply);
}

}  // namespace scrim::scenarios
