#include "fakes/kube/validation.h"

#include <algorithm>
#include <set>

#include "base/ip_address.h"
#include "fakes/cluster/runnable_pod.h"
#include "kube/names.h"
#include "model/deployment.h"
#include "model/endpoints.h"
#include "model/game_server.h"
#include "model/metadata_patch.h"
#include "model/service.h"

namespace scrim::fakes {
namespace {

constexpr std::size_t kMaxSliceEndpoints = 1000;

bool IsValidName(const Kind& kind, const std::string& name) {
  if (kind.resource.Is(kube::kServices)) return kube::IsDnsLabel(name) && !IsDigit(name[0]);
  if (kind.resource.Is(kube::kNamespaces)) return kube::IsDnsLabel(name);
  if (kind.resource.group == "rbac.authorization.k8s.io")
    return !name.empty() && name.find_first_of("/%") == std::string::npos;
  return kube::IsDnsSubdomain(name);
}

void CheckMetadata(const Kind& kind, const Field& metadata) {
  if (const std::string name = metadata["name"].String(); !IsValidName(kind, name)) {
    metadata["name"].Invalid(
        fmt::format("{} is not a valid name for a {}", Quote(name), kind.resource.kind));
  }
  std::size_t bytes = 0;
  for (const auto& [key, value] : model::ReadMetadataPatch(metadata).annotations)
    bytes += key.size() + value.size();
  if (bytes > model::kMaxAnnotationBytes) metadata["annotations"].Invalid("longer than 256 KiB");
  for (const Field& owner : metadata["ownerReferences"].Items()) {
    for (const char* key : {"apiVersion", "kind", "name", "uid"}) owner.Required(key);
  }
}

void CheckPortNames(const Field& ports, bool required_of_several) {
  std::set<std::string> names;
  const std::vector<Field> items = ports.Items();
  for (const Field& port : items) {
    const std::string name = port["name"].String();
    if (name.empty() && required_of_several && items.size() > 1)
      port.Invalid("needs a name, as one of several ports");
    if (!name.empty() && !kube::IsDnsLabel(name))
      port["name"].Invalid("must be a lower-case DNS label");
    if (!names.insert(name).second) port["name"].Invalid(Quote(name) + " is used twice");
  }
}

void CheckService(const Field& object) {
  const model::Service service = model::ReadService(object);
  const Field spec = object["spec"];
  if (service.type == model::ServiceType::kExternalName) {
    if (!kube::IsHostName(spec.Required("externalName").String()))
      spec["externalName"].Invalid("must be a lower-case host name");
  } else if (service.ports.empty() && spec["clusterIP"].String() != "None") {
    spec["ports"].Refuse("spec.ports: a Service that is not headless needs a port");
  }
  CheckPortNames(spec["ports"], true);
  std::set<std::pair<int, model::Transport>> seen;
  for (const model::Port& port : service.ports) {
    if (!seen.emplace(port.number, port.transport).second)
      spec["ports"].Invalid(fmt::format("port {} is used twice", port.number));
  }
}

/// `family` is IPv4, IPv6, or empty for either.
void CheckEndpointIp(const Field& field, const std::string& family) {
  const std::optional<IpAddress> ip = IpAddress::Parse(field.String());
  if (!ip || (!family.empty() && ip->IsV4() != (family == "IPv4"))) {
    field.Invalid(fmt::format("{} is not an {} address", Quote(field.String()),
                              family.empty() ? "IP" : family));
  } else if (ip->IsLocal()) {
    field.Invalid("may not be an unspecified, loopback or link-local address");
  }
}

void CheckEndpointSlice(const Field& object) {
  const bool names = object.Required("addressType").Choice<int>({"IPv4", "IPv6", "FQDN"}) == 2;
  CheckPortNames(object["ports"], false);
  const std::vector<Field> endpoints = object["endpoints"].Items();
  if (endpoints.size() > kMaxSliceEndpoints) object["endpoints"].Invalid("may hold at most 1000");
  for (const Field& endpoint : endpoints) {
    if (endpoint["addresses"].Items().empty()) endpoint.Invalid("needs an address");
    for (const Field& address : endpoint["addresses"].Items()) {
      if (!names) CheckEndpointIp(address, object["addressType"].String());
    }
  }
}

void CheckEndpoints(const Field& object) {
  for (const Field& subset : object["subsets"].Items()) {
    CheckPortNames(subset["ports"], true);
    std::size_t count = 0;
    for (const char* list : {"addresses", "notReadyAddresses"}) {
      count += subset[list].Items().size();
      for (const Field& address : subset[list].Items()) CheckEndpointIp(address["ip"], "");
    }
    if (count == 0) subset.Invalid("needs addresses or notReadyAddresses");
  }
}

void CheckPodSpec(const Field& spec) {
  if (spec["containers"].Items().empty()) spec.Invalid("needs a container");
  for (const Field& container : spec["containers"].Items()) {
    container.Required("name").String();
    container.Required("image").String();
  }
}

void CheckDeployment(const Field& object) {
  const Field spec = object["spec"];
  const kube::Selector selector = model::ReadDeployment(object).selector;
  if (selector.requirements.empty()) spec.Invalid("needs a selector");
  if (!selector.Matches(spec["template"]["metadata"]["labels"].Map()))
    spec["selector"].Invalid("does not match the template's labels");
  CheckPodSpec(spec["template"]["spec"]);
}

void CheckUnchanged(const Kind& kind, const Field& object, const Json& old) {
  const auto fixed = [&](const Field& field, const Json& before) {
    if (field.json() != before) field.Invalid("field is immutable");
  };
  fixed(object["metadata"]["uid"], At(old, {"metadata", "uid"}));
  fixed(object["metadata"]["deletionTimestamp"], At(old, {"metadata", "deletionTimestamp"}));
  if (kind.resource.Is(kube::kEndpointSlices))
    fixed(object["addressType"], At(old, {"addressType"}));
  if (kind.resource.Is(kube::kDeployments))
    fixed(object["spec"]["selector"], At(old, {"spec", "selector"}));
  if (!kube::IsDeleting(old)) return;
  const Json& held = At(old, {"metadata", "finalizers"});
  for (const Field& finalizer : object["metadata"]["finalizers"].Items()) {
    if (std::find(held.begin(), held.end(), finalizer.json()) == held.end())
      finalizer.Invalid("cannot be added to an object that is being deleted");
  }
}

}  // namespace

void CheckShape(const Kind& kind, const Field& object) {
  const Field metadata = object["metadata"];
  kube::ReadMeta(object);
  metadata["labels"].Map();
  metadata["annotations"].Map();
  metadata["finalizers"].StringList();
  metadata["generation"].Int();
  for (const Field& owner : metadata["ownerReferences"].Items()) owner["uid"].String();
  const kube::Resource& resource = kind.resource;
  if (resource.Is(kube::kServices)) model::ReadService(object);
  if (resource.Is(kube::kEndpointSlices)) model::ReadEndpointSlice(object);
  if (resource.Is(kube::kEndpoints)) model::ReadEndpoints(object);
  if (resource.Is(kube::kNodes)) model::ReadNode(object);
  if (resource.Is(kube::kPods)) ReadRunnablePod(object);
  if (resource.Is(model::kGameServers)) model::ReadGameServer(object);
  if (resource.Is(kube::kDeployments)) model::ReadDeployment(object);
  if (resource.Is(kube::kNamespaces)) {
    object["spec"]["finalizers"].StringList();
    object["status"]["phase"].String();
  }
}

Result<void> Validate(const Kind& kind, const Json& object, const Json* old) {
  const auto check = [&](const Field& field) {
    CheckMetadata(kind, field["metadata"]);
    kind.rules.Check(field, old);
    const kube::Resource& resource = kind.resource;
    if (resource.Is(kube::kServices)) CheckService(field);
    if (resource.Is(kube::kEndpointSlices)) CheckEndpointSlice(field);
    if (resource.Is(kube::kEndpoints)) CheckEndpoints(field);
    if (resource.Is(kube::kPods)) CheckPodSpec(field["spec"]);
    if (resource.Is(kube::kDeployments)) CheckDeployment(field);
    if (old != nullptr) CheckUnchanged(kind, field, *old);
  };
  return Decode(object, check).map_error([](const FieldError& error) {
    return Error{error.message};
  });
}

}  // namespace scrim::fakes
