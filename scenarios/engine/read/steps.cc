#include "scenarios/engine/read/steps.h"

#include <algorithm>

#include "scenarios/engine/match.h"
#include "scenarios/engine/read/fields.h"
#include "sdk/rest_request.h"

namespace scrim::scenarios {
namespace {

const Strings kVerbs{"apply", "patch",    "delete", "advance",  "expect", "request",
                     "fault", "locality", "sdk",    "allocate", "load"};

Ref ReadRef(const Field& body, const StepContext& context, bool needs_name) {
  const Field field = body.Required("ref");
  const std::string text = field.String();
  const std::size_t slash = text.find('/');
  Ref ref{ReadKind(field, text.substr(0, slash), context), "",
          ReadNamespace(body["namespace"], "")};
  if (slash != std::string::npos) ref.name = CheckName(field, text.substr(slash + 1), context);
  if (needs_name && ref.name.empty()) field.Invalid("must be kind/name");
  if (!ref.ns.empty() && !ref.resource.namespaced)
    body["namespace"].Invalid(fmt::format("a {} has no namespace", ref.resource.kind));
  return ref;
}

Patch ReadPatch(const Field& body, const StepContext& context) {
  body.AllowOnly({"ref", "namespace", "merge", "subresource", "rejected"});
  if (body.Required("merge").Keys().empty()) body["merge"].Invalid("changes nothing");
  body["subresource"].Choice<int>({"status"});
  return {ReadRef(body, context, true), body["merge"].json(), body["subresource"].String(),
          ReadRejected(body)};
}

Expect ReadExpect(const Field& step, const Field& body, const StepContext& context) {
  body.AllowOnly({"ref", "namespace", "has", "absent", "count", "selector", "within", "throughout",
                  "background"});
  Expect expect{.ref = ReadRef(body, context, false), .timing = ReadTiming(step, body)};
  if (body.json().contains("has")) expect.has = ReadHas(body);
  const bool named = !expect.ref.name.empty();
  for (const std::string& key : named ? Strings{"count", "selector"} : Strings{"absent"}) {
    if (body[key].present())
      body[key].Invalid(named ? "needs a ref that is only a kind"
                              : "needs a ref that is kind/name; use count: 0");
  }
  if (named) {
    expect.absent = ExactlyOne(body, {"has", "absent"}) == "absent";
    if (expect.absent) RequireTrue(body["absent"]);
    return expect;
  }
  const Field count = body.Required("count");
  if (count.json().is_object() && !count.json().empty()) {
    count.AllowOnly({"$gte", "$lte"}, "operator");
    CheckPattern(count);
  } else {
    count.Int();
  }
  expect.count = count.json();
  expect.selector = ReadSelectorText(body["selector"]);
  return expect;
}

CallSdk ReadSdkCall(const Field& body, const StepContext& context) {
  body.AllowOnly({"server", "namespace", "call", "args", "has", "rejected"});
  const Field server = body.Required("server");
  CallSdk step{.server = {model::kGameServers, CheckName(server, server.String(), context),
                          ReadNamespace(body["namespace"], "")},
               .call = body.Required("call").String(),
               .request = sdk::ReadRestRequest(body["call"], body["args"]),
               .rejected = ReadRejected(body)};
  if (!body.json().contains("has")) return step;
  ExactlyOne(body, {"has", "rejected"});
  step.has = ReadHas(body);
  return step;
}

RunLocality ReadLocality(const Field& body, const StepContext& context) {
  body.AllowOnly({"node", "prefix", "errorOnMissingLabels", "files", "rejected"});
  body.Required(ExactlyOne(body, {"files", "rejected"}));
  body["files"].AllowOnly({"region", "zone", "locality"}, "file");
  return {{.node = CheckName(body["node"], body.Required("node").String(), context),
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
  return ExactlyOne(step, kVerbs);
}

Step::Action ReadAction(const Field& step, const std::string& verb, const StepContext& context) {
  for (const std::string& key : step.Keys()) {
    if (key == verb || std::ranges::count(kStepOptionKeys, key) > 0 ||
        (key == "background" && (verb == "expect" || verb == "request" || verb == "load")))
      continue;
    step[key].Refuse(
        fmt::format("unknown key {} beside {} (should it be inside?)", Quote(key), Quote(verb)));
  }
  const Field body = step[verb];
  if (!body.present()) body.Invalid("is empty");
  if (verb == "patch") return ReadPatch(body, context);
  if (verb == "advance") return Advance{body.Span()};
  if (verb == "expect") return ReadExpect(step, body, context);
  if (verb == "request") return ReadRequest(step, body);
  if (verb == "fault") return ReadFault(body, context);
  if (verb == "sdk") return ReadSdkCall(body, context);
  if (verb == "allocate") return ReadAllocate(body);
  if (verb == "load") return ReadLoad(step, body);
  if (verb == "locality") return ReadLocality(body, context);
  body.AllowOnly({"ref", "namespace"});
  return Delete{ReadRef(body, context, true)};
}

}  // namespace scrim::scenarios
