#include "allocation/order.h"
#include "allocation/schema.h"
#include "kube/unknown_fields.h"
#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {
namespace {

/// The creation of a GameServerAllocation with the step's `spec`.
kube::Request ReadAllocation(const Field& body) {
  const Field spec = body.Required("spec");
  spec.Keys();
  Json object = {{"spec", spec.json()}};
  // The API would only warn, and a misspelt selector matches every server.
  for (const std::string& path : kube::DropUnknownFields(allocation::AllocationSchema(), object))
    spec.Refuse("a GameServerAllocation has no field " + path);
  if (!body["rejected"].present()) allocation::ReadOrder(body);
  return {.verb = kube::Verb::kCreate,
          .resource = allocation::kAllocations,
          .key = {.ns = ReadNamespace(body["namespace"], "default")},
          .body = std::move(object)};
}

}  // namespace

Allocate ReadAllocate(const Field& body) {
  body.AllowOnly({"spec", "namespace", "state", "has", "times", "as", "key", "rejected"});
  const Strings states{"Allocated", "UnAllocated", "Contention"};
  Allocate step{.request = ReadAllocation(body),
                .state = states[body["state"].Choice<std::size_t>(states)],
                .times = body["times"].Int(1, 1, 100'000),
                .as = ReadVariable(body["as"]),
                .rejected = ReadRejected(body)};
  if (body.json().contains("has")) step.has = ReadHas(body);
  if (body["key"].present())
    step.request.body["metadata"]["annotations"][allocation::kKeyAnnotation] = body["key"].String();
  for (const char* key : {"state", "has", "as"}) {
    if (step.rejected && body[key].present()) body[key].Invalid("cannot stand beside \"rejected\"");
  }
  if (step.times > 1 && body["as"].present())
    body["as"].Invalid("is for one allocation, not several");
  if (!step.as.empty() && step.state != states[0]) body["as"].Invalid("needs the state Allocated");
  return step;
}

Load ReadLoad(const Field& step, const Field& body) {
  body.AllowOnly({"spec", "namespace", "rate", "for", "match", "maxRefused", "background"});
  Load load{.request = ReadAllocation(body),
            .span = body.Required("for").Span(),
            .background = step["background"].Bool() || body["background"].Bool()};
  const Field rate = body.Required("rate");
  if (rate.json().is_number() && rate.json() >= 1e-6 && rate.json() <= 10'000) {
    load.rate = rate.json().get<double>();
  } else {
    rate.Invalid("must be a number of allocations a second, above 0 and up to 10000");
  }
  if (load.span == 0s) body["for"].Invalid("must be longer than 0");
  if (body["match"].present()) load.match = body["match"].Span();
  if (body["maxRefused"].present()) load.max_refused = body["maxRefused"].Int();
  return load;
}

}  // namespace scrim::scenarios
