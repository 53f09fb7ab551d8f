#include "scenarios/engine/read/steps.h"

#include <algorithm>

#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/read/fields.h"
#include "sdk/rest_request.h"

namespace scrim::scenarios {
namespace {

const Strings kVerbs{"apply",    "patch", "delete",   "advance", "expect",  "request", "fault",
                     "locality", "sdk",   "allocate", "load",    "include", "xds"};

ObjectRef ReadObjectRef(const Field& body, const StepReadContext& context, bool needs_name) {
  const Field field = body.Required("ref");
  const std::string text = field.String();
  const std::size_t slash = text.find('/');
  ObjectRef ref{ReadKind(field, text.substr(0, slash), context), "",
                ReadNamespace(body["namespace"], "")};
  if (slash != std::string::npos)
    ref.name = CheckNameOrVariable(field, text.substr(slash + 1), context);
  if (needs_name && ref.name.empty()) field.Invalid("must be kind/name");
  if (!ref.ns.empty() && !ref.resource.namespaced)
    body["namespace"].Invalid(fmt::format("a {} has no namespace", ref.resource.kind));
  return ref;
}

PatchStep ReadPatchStep(const Field& body, const StepReadContext& context) {
  body.AllowOnly({"ref", "namespace", "merge", "json", "strategic", "subresource", "rejected"});
  const std::string type = RequireOneKeyOf(body, {"merge", "json", "strategic"});
  const Field patch = body.Required(type);
  if (type == "json" ? patch.Items().empty() : patch.Keys().empty())
    patch.Invalid("changes nothing");
  kube::Verb verb = type == "merge" ? kube::Verb::kMergePatch : kube::Verb::kStrategicPatch;
  if (type == "json") {
    verb = kube::Verb::kJsonPatch;
    for (const Field& operation : patch.Items()) {
      operation.AllowOnly({"op", "path", "value", "from"});
      operation.Required("op").Choice<int>({"add", "remove", "replace", "move", "copy", "test"});
      operation.Required("path").String();
    }
  }
  body["subresource"].Choice<int>({"status"});
  return {ReadObjectRef(body, context, true), verb, patch.json(), body["subresource"].String(),
          ReadRejected(body)};
}

Json ReadCount(const Field& count) {
  if (count.json().is_object() && !count.json().empty()) {
    count.AllowOnly({"$gte", "$lte"}, "operator");
    CheckPattern(count);
  } else {
    count.Int();
  }
  return count.json();
}

XdsStep ReadXdsStep(const Field& step, const Field& body) {
  body.AllowOnly({"type", "name", "has", "absent", "count", "within", "throughout", "background"});
  XdsStep check{.type = body.Required("type").Choice<xds::ResourceType>(kXdsTypeNames),
                .name = body["name"].String(),
                .timing = ReadCheckTiming(step, body)};
  if (body.json().contains("has")) check.has = ReadHasPattern(body);
  if (RequireOneKeyOf(body, {"name", "count"}) == "count") {
    if (body["absent"].present()) body["absent"].Invalid("needs a name; use count: 0");
    check.count = ReadCount(body.Required("count"));
    return check;
  }
  if (check.name.empty()) body["name"].Invalid("is empty");
  check.absent = RequireOneKeyOf(body, {"has", "absent"}) == "absent";
  if (check.absent) RequireTrue(body["absent"]);
  return check;
}

ExpectStep ReadExpectStep(const Field& step, const Field& body, const StepReadContext& context) {
  body.AllowOnly({"ref", "namespace", "has", "absent", "count", "selector", "within", "throughout",
                  "background"});
  ExpectStep expect{.ref = ReadObjectRef(body, context, false),
                    .timing = ReadCheckTiming(step, body)};
  if (body.json().contains("has")) expect.has = ReadHasPattern(body);
  const bool named = !expect.ref.name.empty();
  for (const std::string& key : named ? Strings{"count", "selector"} : Strings{"absent"}) {
    if (body[key].present())
      body[key].Invalid(named ? "needs a ref that is only a kind"
                              : "needs a ref that is kind/name; use count: 0");
  }
  if (named) {
    expect.absent = RequireOneKeyOf(body, {"has", "absent"}) == "absent";
    if (expect.absent) RequireTrue(body["absent"]);
    return expect;
  }
  expect.count = ReadCount(body.Required("count"));
  expect.selector = ReadSelectorText(body["selector"]);
  return expect;
}

SdkStep ReadSdkStep(const Field& body, const StepReadContext& context) {
  body.AllowOnly({"server", "namespace", "call", "args", "has", "rejected"});
  const Field server = body.Required("server");
  SdkStep step{
      .server = {model::kGameServers, CheckNameOrVariable(server, server.String(), context),
                 ReadNamespace(body["namespace"], "")},
      .call = body.Required("call").String(),
      .request = sdk::ReadRestRequest(body["call"], body["args"]),
      .rejected = ReadRejected(body)};
  if (!body.json().contains("has")) return step;
  RequireOneKeyOf(body, {"has", "rejected"});
  step.has = ReadHasPattern(body);
  return step;
}

LocalityStep ReadLocalityStep(const Field& body, const StepReadContext& context) {
  body.AllowOnly({"node", "prefix", "errorOnMissingLabels", "files", "rejected"});
  body.Required(RequireOneKeyOf(body, {"files", "rejected"}));
  body["files"].AllowOnly({"region", "zone", "locality"}, "file");
  return {{.node = CheckNameOrVariable(body["node"], body.Required("node").String(), context),
           .prefix = body["prefix"].String(),
           .error_on_missing_labels = body["errorOnMissingLabels"].Bool()},
          body["files"].Map(),
          ReadRejected(body)};
}

}  // namespace

std::string ReadVerb(const Field& step) {
  if (!step.json().is_object()) {
    step.Refuse("a step is a map, such as \"advance: 10s\"");
  } else if (std::ranges::none_of(
                 kVerbs, [&](const std::string& verb) { return step.json().contains(verb); })) {
    for (const std::string& key : step.Keys()) {
      const bool is_option = key == "namespace" || key == "as" || key == "rejected" ||
                             key == "background" || std::ranges::count(kStepOptionKeys, key) > 0;
      if (!is_option)
        step[key].Refuse(fmt::format("unknown step {}{}", Quote(key), Suggest(key, kVerbs)));
    }
  }
  return RequireOneKeyOf(step, kVerbs);
}

StepAction ReadCheck(const Field& step, const std::string& verb, const StepReadContext& context) {
  if (verb == "expect") return ReadExpectStep(step, step[verb], context);
  if (verb == "request") return ReadRequestStep(step, step[verb]);
  return ReadXdsStep(step, step[verb]);
}

StepAction ReadAction(const Field& step, const std::string& verb, const StepReadContext& context) {
  const bool is_check = verb == "expect" || verb == "request" || verb == "xds";
  for (const std::string& key : step.Keys()) {
    if (key == verb || std::ranges::count(kStepOptionKeys, key) > 0 ||
        (key == "background" && (is_check || verb == "load")))
      continue;
    step[key].Refuse(
        fmt::format("unknown key {} beside {} (should it be inside?)", Quote(key), Quote(verb)));
  }
  const Field body = step[verb];
  if (!body.present()) body.Invalid("is empty");
  if (verb == "patch") return ReadPatchStep(body, context);
  if (verb == "advance") return AdvanceStep{body.AsDuration()};
  if (is_check) return ReadCheck(step, verb, context);
  if (verb == "fault") return ReadFaultStep(body, context);
  if (verb == "sdk") return ReadSdkStep(body, context);
  if (verb == "allocate") return ReadAllocateStep(body);
  if (verb == "load") return ReadLoadStep(step, body, context);
  if (verb == "locality") return ReadLocalityStep(body, context);
  body.AllowOnly({"ref", "namespace"});
  return DeleteStep{ReadObjectRef(body, context, true)};
}

}  // namespace scrim::scenarios
