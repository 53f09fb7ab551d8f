#include "allocation/allocation_request.h"
#include "allocation/schema.h"
#include "kube/unknown_fields.h"
#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {

kube::Request ReadAllocationCreateRequest(const Field& body) {
  const Field spec = body.Required("spec");
  spec.Keys();
  Json object = {{"spec", spec.json()}};
  // The API would only warn of an unknown field, and a misspelt selector matches every server.
  for (const std::string& path : kube::DropUnknownFields(allocation::AllocationSchema(), object))
    spec.Refuse("a GameServerAllocation has no field " + path);
  if (!body["rejected"].present()) allocation::ReadAllocationRequest(body);
  if (const Field wait = body["wait"]; wait.present())
    object["metadata"]["annotations"][allocation::kWaitAnnotation] =
        FormatDuration(allocation::ReadWait(wait));
  return {.verb = kube::Verb::kCreate,
          .resource = allocation::kAllocations,
          .key = {.ns = ReadNamespace(body["namespace"], "default")},
          .body = std::move(object)};
}

AllocationRoute ReadAllocationRoute(const Field& via) {
  return via.Choice<AllocationRoute>({"api", "grpc", "rest"});
}

AllocateStep ReadAllocateStep(const Field& body) {
  body.AllowOnly(
      {"spec", "namespace", "state", "has", "times", "as", "key", "rejected", "via", "wait"});
  const Strings states{"Allocated", "UnAllocated", "Contention"};
  AllocateStep step{.request = ReadAllocationCreateRequest(body),
                    .via = ReadAllocationRoute(body["via"]),
                    .state = states[body["state"].Choice<std::size_t>(states)],
                    .times = body["times"].Int(1, 1, 100'000),
                    .as = ReadVariableName(body["as"]),
                    .rejected = ReadRejected(body)};
  if (body.json().contains("has")) step.has = ReadHasPattern(body);
  if (body["key"].present())
    step.request.body["metadata"]["annotations"][allocation::kIdempotencyKeyAnnotation] =
        body["key"].String();
  for (const char* key : {"state", "has", "as"}) {
    if (step.rejected && body[key].present()) body[key].Invalid("cannot stand beside \"rejected\"");
  }
  if (step.times > 1 && body["as"].present())
    body["as"].Invalid("is for one allocation, not several");
  if (!step.as.empty() && step.state != states[0]) body["as"].Invalid("needs the state Allocated");
  return step;
}

}  // namespace scrim::scenarios
