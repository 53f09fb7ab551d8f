#include "scenarios/engine/read/manifests.h"

#include "fakes/kube/validation.h"
#include "kube/manifest.h"
#include "kube/meta.h"
#include "scenarios/engine/read/fields.h"
#include "v1alpha1/kinds.h"

namespace scrim::scenarios {
namespace {

struct Options {
  Apply apply;
  std::string ns;
  std::vector<JsonPath> sources;
};

Options ReadOptions(const Field& step) {
  step.AllowOnly({"apply", "namespace", "as", "rejected", "at", "try", "pick"});
  Options options{{.as = ReadVariable(step["as"]), .rejected = ReadRejected(step)},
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
  const auto from_here = [&](const Error& error) {
    return Error{source.Place() + ": " + error.message};
  };
  const std::string path = Resolve(FolderOf(scenario.file), source.json.get<std::string>());
  ASSIGN_OR_RETURN(const Strings paths, ListDocuments(files, path).map_error(from_here));
  for (const std::string& file : paths) {
    scenario.named_files.push_back(file);
    RETURN_IF_ERROR(kube::ReadManifests(files, file, sink).map_error(from_here));
  }
  return {};
}

/// A kubelet would report an address. Each node's follows from its place in the file.
void GiveAddress(Json& node, Strings& names) {
  const std::string name = kube::KeyOf(node).name;
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  if (!kube::UidOf(node).empty() || At(node, {"status"}).contains("addresses")) return;
  const auto number = std::ranges::find(names, name) - names.begin();
  const Json address = {{"type", "InternalIP"},
                        {"address", fmt::format("192.168.{}.{}", number / 250, number % 250 + 1)}};
  node.merge_patch({{"status", {{"addresses", Json::array({address})}}}});
}

Result<Manifest> Prepare(Document document, const Options& options, fakes::Kinds& kinds) {
  // What is restored does not pass the view.
  if (const auto* converter = v1alpha1::ConverterFor(kinds.Guess(document.json).resource);
      converter != nullptr && !kube::UidOf(document.json).empty())
    document.json = apiserver::StoreObject(*converter, std::move(document.json), Json());
  const fakes::Kind& kind = kinds.Guess(document.json);
  // A step that expects a refusal leaves the checking to the API.
  if (!options.apply.rejected || !kube::UidOf(document.json).empty()) {
    RETURN_IF_ERROR(document.As([&](const Field& object) { fakes::CheckShape(kind, object); }));
  }
  const std::string own = kube::KeyOf(document.json).ns;
  Json& metadata = document.json["metadata"];
  if (!kind.resource.namespaced) {
    metadata.erase("namespace");
  } else if (own.empty()) {
    metadata["namespace"] = options.ns.empty() ? "default" : options.ns;
  } else if (!options.ns.empty() && own != options.ns) {
    return Fail("{}: this object is in namespace {}, but its step says {}",
                document.Place({"metadata", "namespace"}), Quote(own), Quote(options.ns));
  }
  return Manifest{kind.resource, std::move(document.json)};
}

}  // namespace

Result<Apply> ReadApply(const Document& step, Files& files, Scenario& scenario) {
  ASSIGN_OR_RETURN(Options options, step.As(ReadOptions));
  std::vector<Document> documents;
  const auto keep = [&](Document document) {
    scenario.kinds.Define(document.json);
    documents.push_back(std::move(document));
    return Result<void>();
  };
  for (const JsonPath& source : options.sources) {
    RETURN_IF_ERROR(ReadSource(step.Part(source), files, scenario, keep));
  }
  if (documents.empty()) return Fail("{}: there is no object to apply", step.Place());
  if (!options.apply.as.empty() && documents.size() > 1) {
    return Fail("{}: \"as\" names one object, but this step applies {}", step.Place({"as"}),
                documents.size());
  }
  for (Document& document : documents) {
    ASSIGN_OR_RETURN(Manifest manifest, Prepare(std::move(document), options, scenario.kinds));
    if (manifest.resource.Is(kube::kNodes)) GiveAddress(manifest.object, scenario.node_names);
    options.apply.manifests.push_back(std::move(manifest));
  }
  return std::move(options.apply);
}

Apply ReadNodes(const Field& nodes, Scenario& scenario) {
  Apply apply;
  if (!nodes.present())
    apply.manifests.push_back({kube::kNodes, kube::NewObject(kube::kNodes, {.name = "node-1"})});
  std::set<std::string> names;
  for (const Field& node : nodes.Items()) {
    node.AllowOnly({"name", "labels"});
    const std::string name = node.Required("name").String();
    if (!names.insert(name).second) node["name"].Invalid(Quote(name) + " is listed twice");
    Json object = kube::NewObject(kube::kNodes, {.name = name});
    object["metadata"]["labels"] = node["labels"].Map();
    if (const auto valid = fakes::Validate(*fakes::Kinds().Find(kube::kNodes), object, nullptr);
        !valid)
      node.Invalid(valid.error().message);
    apply.manifests.push_back({kube::kNodes, std::move(object)});
  }
  for (Manifest& node : apply.manifests) GiveAddress(node.object, scenario.node_names);
  return apply;
}

}  // namespace scrim::scenarios
