#include "contract.h"

#include "fakes/kube/kinds.h"
#include "kube/patch.h"
#include "model/crds.h"
#include "scenarios/local/blocking_call.h"

namespace scrim::tests {

using kube::Reply;
using kube::Verb;

const kube::Resource kDefinitions{"apiextensions.k8s.io", "v1", "customresourcedefinitions",
                                  "CustomResourceDefinition", false};

Contract::Contract() {
  const Json ns = Yaml("{apiVersion: v1, kind: Namespace, metadata: {generateName: contract-}}");
  ns_ = kube::KeyOf(Must(Send({.verb = Verb::kCreate, .resource = kube::kNamespaces, .body = ns})))
            .name;
  Define(kWidgets, true);
  Define(kGadgets, false);
  for (const Json& definition : model::CustomResourceDefinitions())
    Install(Must(fakes::Kinds().Named(kube::KeyOf(definition).name))->resource, definition);
}

void Contract::Define(const kube::Resource& resource, bool with_status) {
  Json definition = kube::NewObject(kDefinitions, {.name = resource.Name()});
  definition["spec"] = {{"group", resource.group},
                        {"scope", "Namespaced"},
                        {"names", {{"plural", resource.plural}, {"kind", resource.kind}}}};
  Json& version = definition["spec"]["versions"][0] = Yaml(
      "{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, "
      "x-kubernetes-preserve-unknown-fields: true}}}");
  if (with_status) version["subresources"]["status"] = Json::object();
  Install(resource, definition);
}

void Contract::Install(const kube::Resource& resource, const Json& definition) {
  EXPECT_THAT(Code(Send({.verb = Verb::kCreate, .resource = kDefinitions, .body = definition})),
              testing::AnyOf(200, 409));
  EXPECT_TRUE(Eventually([&] { return List(resource).has_value(); }));
}

Reply Contract::Send(kube::Request request) {
  if (request.resource.namespaced && request.key.ns.empty()) request.key.ns = ns_;
  return scenarios::CallAndWait(peer_->loop(), peer_->api(), std::move(request));
}

Reply Contract::TryCreate(const kube::Resource& resource, const std::string& name,
                          const std::string& yaml) {
  return Send({.verb = Verb::kCreate,
               .resource = resource,
               .body = kube::ApplyMergePatch(Yaml(yaml), kube::NewObject(resource, {ns_, name}))});
}

Json Contract::Create(const kube::Resource& resource, const std::string& name,
                      const std::string& yaml) {
  return Must(TryCreate(resource, name, yaml));
}

Reply Contract::Get(const kube::Resource& resource, const std::string& name) {
  return Send({.resource = resource, .key = {.name = name}});
}

Reply Contract::Update(const kube::Resource& resource, Json object,
                       const std::string& subresource) {
  const kube::Key key = kube::KeyOf(object);
  return Send({Verb::kUpdate, resource, key, subresource, std::move(object)});
}

Reply Contract::Patch(const kube::Resource& resource, const std::string& name,
                      const std::string& yaml, const std::string& subresource) {
  const Json patch = Yaml(yaml);
  return Send({patch.is_array() ? Verb::kJsonPatch : Verb::kMergePatch,
               resource,
               {.name = name},
               subresource,
               patch});
}

Reply Contract::Delete(const kube::Resource& resource, const std::string& name,
                       const std::string& options) {
  return Send(
      {.verb = Verb::kDelete, .resource = resource, .key = {.name = name}, .body = Yaml(options)});
}

Reply Contract::List(const kube::Resource& resource, kube::Selectors selectors, int limit,
                     std::string token) {
  return Send({.verb = Verb::kList,
               .resource = resource,
               .selectors = std::move(selectors),
               .limit = limit,
               .continue_token = std::move(token)});
}

void Contract::Watch(const kube::Resource& resource, const std::string& version,
                     kube::Selectors selectors) {
  events_.clear();
  const auto on_event = [this](const kube::WatchEvent& event) {
    if (event.type == kube::EventType::kBookmark)
      return bookmarks_.push_back(kube::VersionOf(event.object));
    const Strings words{"ADDED ", "MODIFIED ", "DELETED "};
    events_.emplace_back(
        words[static_cast<std::size_t>(event.type)] + kube::KeyOf(event.object).name, event.object);
  };
  const auto on_end = [this](const std::optional<kube::Status>& status) {
    events_.emplace_back(fmt::format("END {}", status ? status->code : 200), nullptr);
  };
  watch_ = peer_->api().Watch({resource, ns_, std::move(selectors), version}, {on_event, on_end});
}

std::string Contract::Next() {
  if (!Eventually([this] { return !events_.empty(); })) return "nothing";
  const auto [text, object] = events_.front();
  events_.pop_front();
  last_ = object;
  return text;
}

// The collector sees one kind's changes in order, so it has seen the rest when it takes the marker.
void Contract::AwaitCollector() {
  const Json made = Create(kConfigMaps, "marker-owner");
  const Json owner = kube::OwnerReference(kConfigMaps, {kube::KeyOf(made), kube::UidOf(made)});
  Create(kConfigMaps, "marker", Dump({{"metadata", {{"ownerReferences", Json::array({owner})}}}}));
  Must(Delete(kConfigMaps, "marker-owner"));
  ASSERT_TRUE(Eventually([&] { return Code(Get(kConfigMaps, "marker")) == 404; }));
}

bool Contract::Eventually(const std::function<bool()>& holds) {
  for (const Time deadline = peer_->loop().Now() + 2min; peer_->loop().Now() < deadline;
       peer_->loop().RunFor(20ms)) {
    if (holds()) return true;
  }
  return false;
}

}  // namespace scrim::tests
