#include "scenarios/replay/audit_log.h"

#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

bool IsCommittedWrite(const Field& event) {
  const std::string verb = event["verb"].String();
  const bool writes =
      verb == "create" || verb == "update" || verb == "patch" || verb.starts_with("delete");
  return writes && event["stage"].String("ResponseComplete") == "ResponseComplete" &&
         event["responseStatus"]["code"].Int(200) / 100 == 2 &&
         event["requestURI"].String().find("dryRun=") == std::string::npos;
}

/// The request's body as a patch: a list of operations, or a map to merge.
Json PatchIn(const Json& request, const std::string& verb, const std::string& subresource) {
  if (verb == "patch") return request;
  if (subresource == "scale")
    return {
        {"spec",
         {{"replicas",
           At(request, {"spec", "replicas"}).is_null() ? Json(0) : request["spec"]["replicas"]}}}};
  return {{"status", At(request, {"status"})}};
}

std::vector<Sighting> EachDeleted(Sighting sighting, const Json& list) {
  std::vector<Sighting> deleted;
  sighting.type = Sighting::Type::kDeleted;
  for (const Json& item : At(list, {"items"})) {
    sighting.object["metadata"]["name"] = kube::KeyOf(item).name;
    deleted.push_back(sighting);
  }
  return deleted;
}

}  // namespace

std::vector<Sighting> ReadAuditEvent(const Field& event, const Writers& writers, Remarks& remarks) {
  using Type = Sighting::Type;
  const Field target = event["objectRef"];
  const kube::Resource* resource =
      ReplayedKind(target["apiGroup"].String(), target["resource"].String());
  if (resource == nullptr || !IsCommittedWrite(event)) return {};

  const std::string verb = event["verb"].String();
  const std::string subresource = target["subresource"].String();
  const Json& request = event["requestObject"].json();
  const Json& response = event["responseObject"].json();
  const kube::Key key{resource->namespaced ? target["namespace"].String() : "",
                      target["name"].String()};
  Sighting sighting{
      .type = verb == "create" ? Type::kAdded : Type::kChanged,
      .resource = *resource,
      .object = kube::NewObject(*resource, key),
      .at = event.Required("stageTimestamp").Moment(),
      .writer = writers.OfRequest(event["user"]["username"].String(), event["userAgent"].String())};

  if (verb == "deletecollection" && response.contains("items"))
    return EachDeleted(sighting, response);
  if (verb == "delete" || subresource == "eviction") {
    sighting.type = Type::kDeleted;
  } else if (!subresource.empty() && subresource != "status" && subresource != "scale") {
    return {};
  } else if (StringAt(response, {"kind"}) == resource->kind) {
    sighting.object = response;
  } else if (!request.is_structured() || key.name.empty()) {
    remarks.Skip(fmt::format(
        "writes to {} whose content the audit log lacks; it takes the level RequestResponse",
        resource->plural));
    return {};
  } else if (verb == "patch" || !subresource.empty()) {
    sighting.type = Type::kPatched;
    sighting.patch = PatchIn(request, verb, subresource);
  } else {
    remarks.Guess(fmt::format("the result of writes to {}, from their requests", resource->plural));
    const Json name = std::exchange(sighting.object, request);
    sighting.object.merge_patch(name);
    sighting.object["metadata"].erase("resourceVersion");  // It is the one before the write.
  }
  return {std::move(sighting)};
}

}  // namespace scrim::scenarios
