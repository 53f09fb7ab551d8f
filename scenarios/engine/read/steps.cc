#include "scenarios/engine/read/steps.h"

#include <algorithm>

#include "kube/names.h"
#include "scenarios/engine/match.h"
#include "scenarios/engine/read/manifests.h"
#include "sdk/rest_request.h"

namespace scrim::scenarios {
namespace {

const Strings kVerbs{"apply",   "patch", "delete",   "advance", "expect",
                     "request", "fault", "locality", "sdk"};

/// The one of `keys` that the map has.
std::string ExactlyOne(const Field& map, const Strings& keys) {
  Strings found;
  std::ranges::copy_if(keys, std::back_inserter(found),
                       [&](const std::string& key) { return map.json().contains(key); });
  if (found.empty()) map.Invalid("needs one of " + Join(keys));
  if (found.size() > 1)
    map[found[1]].Refuse(
        fmt::format("{} cannot stand beside {}", Quote(found[1]), Quote(found[0])));
  return found.empty() ? keys[0] : found[0];
}

void RequireTrue(const Field& field) {
  if (!field.Bool()) field.Invalid("must be true, or be left out");
}

/// A name that may be `$name` or `$name.some.field`.
std::string CheckName(const Field& field, const std::string& name, const StepContext& context) {
  if (name.empty() || name.find('/') != std::string::npos)
    field.Invalid(Quote(name) + " is not a name");
  if (!name.starts_with('$')) return name;
  const std::string variable = Split(name.substr(1), '.')[0];
  if (!context.bound.contains(variable)) {
    field.Refuse(fmt::format("no earlier step binds ${} with \"as\"{}", variable,
                             Suggest(variable, {context.bound.begin(), context.bound.end()})));
  }
  return name;
}

kube::Resource ReadKind(const Field& field, const std::string& name, const StepContext& context) {
  const Result<const fakes::Kind*> kind = context.kinds.Named(name);
  if (!kind) field.Refuse(kind.error().message);
  return kind ? (*kind)->resource : kube::Resource();
}

std::string ReadNamespace(const Field& field, std::string_view fallback) {
  std::string ns = field.String(fallback);
  if (field.present() && !kube::IsDnsLabel(ns)) field.Invalid("must be a lower-case DNS label");
  return ns;
}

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

kube::Selector ReadSelectorText(const Field& field) {
  Result<kube::Selector> selector = kube::Selector::Parse(field.String());
  if (!selector) field.Refuse(selector.error().message);
  return selector.value_or(kube::Selector());
}

Timing ReadTiming(const Field& step, const Field& body) {
  if (body["within"].present() && body["throughout"].present()) {
    body["within"].Refuse(R"("within" cannot stand beside "throughout"; use two steps)");
  }
  const bool throughout = body["throughout"].present();
  return {body[throughout ? "throughout" : "within"].Span(Timing().span), throughout,
          step["background"].Bool() || body["background"].Bool()};
}

Json ReadHas(const Field& body) {
  body.Required("has").Keys();
  CheckPattern(body["has"]);
  return body["has"].json();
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

HostPort ReadHost(const Field& field, const std::string& text) {
  const std::optional<HostPort> host = HostPort::Parse(text);
  if (!host || host->host.empty())
    field.Invalid(Quote(text) + " is not address:port, such as 10.0.0.1:80 or [fd00::1]:80");
  return host.value_or(HostPort());
}

decltype(Request::outcome) ReadOutcome(const Field& body) {
  const std::string key = ExactlyOne(body, {"reaches", "reachesPods", "status", "refused"});
  const Field field = body.Required(key);
  if (key == "reaches") {
    std::set<HostPort> hosts;
    for (const Field& host : field.Items()) hosts.insert(ReadHost(host, host.String()));
    if (hosts.empty()) field.Invalid("is empty; use status: 503 for no host, or 404 for no route");
    return hosts;
  }
  if (key == "reachesPods") {
    field.AllowOnly({"selector", "port", "namespace"});
    return Request::Pods{ReadSelectorText(field.Required("selector")),
                         ReadNamespace(field["namespace"], "default"),
                         field.Required("port").Int(0, 1, 65535)};
  }
  if (key == "refused") {
    RequireTrue(field);
    return fakes::Outcome::kRefused;
  }
  const int status = field.Int();
  if (status != 404 && status != 503)
    field.Invalid(
        "must be 404 (no route) or 503 (no host); for a request that gets through, use reaches");
  return status;
}

Request ReadRequest(const Field& step, const Field& body) {
  body.AllowOnly({"host", "listener", "path", "headers", "caller", "reaches", "reachesPods",
                  "status", "refused", "zones", "within", "throughout", "background"});

  Request read;
  fakes::ProxyRequest& request = read.request;
  request = {body["listener"].Choice<fakes::ProxyRequest::Listener>({"internal", "external"}),
             body.Required("host").String(), body["path"].String("/"), body["headers"].Map(),
             body["caller"].String()};
  if (request.host.empty() || request.host.find_first_of("/ ") != std::string::npos)
    body["host"].Invalid("must be a host name, with an optional :port");
  if (!request.path.starts_with('/')) body["path"].Invalid("must start with /");
  const auto has_header = [&request](std::string_view name) {
    return std::ranges::any_of(request.headers,
                               [&](const auto& header) { return Lowercase(header.first) == name; });
  };
  if (has_header("host")) body["headers"].Invalid("may not hold Host; that is the step's own host");
  // A caller that shows a certificate also says who it is, unless the step has it say otherwise.
  if (!has_header("kuscia-source") && !request.certificate_name.empty())
    request.headers["Kuscia-Source"] = request.certificate_name;
  read.outcome = ReadOutcome(body);
  for (const auto& [host, zone] : body["zones"].Map())
    read.zones[ReadHost(body["zones"][host], host)] = zone;
  read.timing = ReadTiming(step, body);
  return read;
}

void ReadProcess(const Field& body, const StepContext& context, Fault& fault) {
  const Field field = body["crash"];
  fault.target = field.String();
  const std::size_t slash = fault.target.find('/');
  if (fault.target.starts_with("game/") || fault.target.starts_with("sidecar/")) {
    fault.server = {model::kGameServers, CheckName(field, fault.target.substr(slash + 1), context),
                    ReadNamespace(body["namespace"], "")};
    fault.target.resize(slash);
    return;
  }
  Strings processes;
  for (const char* name : {"controller", "apiserver"}) {
    processes.emplace_back(name);
    for (int i = 0; i < kReplicas; ++i) processes.push_back(fmt::format("{}/{}", name, i));
  }
  if (std::ranges::count(processes, fault.target) == 0) {
    field.Refuse(fmt::format("no process {} runs; there are {}, game/NAME and sidecar/NAME",
                             Quote(fault.target), Join(processes)));
  }
}

std::string ReadWatchedKind(const Field& field, const StepContext& context) {
  std::string name = ReadKind(field, field.String(), context).Name();
  if (std::ranges::count(context.watched, name) == 0) {
    field.Invalid(fmt::format("the controller does not watch {}; it watches {}", name,
                              Join(context.watched)));
  }
  return name;
}

Fault ReadFault(const Field& body, const StepContext& context) {
  Strings keys = kFaultNames;
  keys.insert(keys.end(), {"for", "namespace"});
  body.AllowOnly(keys, "fault");
  const std::string name = ExactlyOne(body, kFaultNames);
  const Field value = body.Required(name);
  Fault fault{static_cast<Fault::Kind>(std::ranges::find(kFaultNames, name) - kFaultNames.begin())};
  if (body["for"].present()) fault.span = body["for"].Span();
  switch (fault.kind) {
    case Fault::Kind::kCrash:
      ReadProcess(body, context, fault);
      break;
    case Fault::Kind::kStallWatches:
      fault.target = ReadWatchedKind(value, context);
      break;
    case Fault::Kind::kNodeDown:
    case Fault::Kind::kDrain:
      fault.target = CheckName(value, value.String(), context);
      break;
    default:
      RequireTrue(value);
  }
  if (body["namespace"].present() && !fault.server)
    body["namespace"].Invalid("goes only with the crash of a game or sidecar");
  return fault;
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
      const bool is_option =
          key == "namespace" || key == "as" || key == "rejected" || key == "background";
      if (!is_option)
        step[key].Refuse(fmt::format("unknown step {}{}", Quote(key), Suggest(key, kVerbs)));
    }
  }
  return ExactlyOne(step, kVerbs);
}

Step::Action ReadAction(const Field& step, const std::string& verb, const StepContext& context) {
  for (const std::string& key : step.Keys()) {
    if (key == verb || (key == "background" && (verb == "expect" || verb == "request"))) continue;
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
  if (verb == "locality") return ReadLocality(body, context);
  body.AllowOnly({"ref", "namespace"});
  return Delete{ReadRef(body, context, true)};
}

}  // namespace scrim::scenarios
