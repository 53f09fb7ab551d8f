#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {
namespace {

void ReadProcess(const Field& body, const Field& field, const StepContext& context, Fault& fault) {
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

}  // namespace

Fault ReadFault(const Field& body, const StepContext& context) {
  Strings keys = kFaultNames;
  keys.insert(keys.end(), {"for", "namespace", "afterWrites"});
  body.AllowOnly(keys, "fault");
  const std::string name = ExactlyOne(body, kFaultNames);
  const Field value = body.Required(name);
  Fault fault{static_cast<Fault::Kind>(std::ranges::find(kFaultNames, name) - kFaultNames.begin())};
  if (body["for"].present()) fault.span = body["for"].Span();
  switch (fault.kind) {
    case Fault::Kind::kCrash:
      ReadProcess(body, value, context, fault);
      fault.after_writes = body["afterWrites"].Int(0, 1);
      break;
    case Fault::Kind::kStaleRestart:
      ReadProcess(body, value, context, fault);
      if (fault.server) value.Invalid("takes controller, apiserver, or one replica of either");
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
  if (body["afterWrites"].present() && (fault.after_writes == 0 || fault.target == "game"))
    body["afterWrites"].Invalid("goes only with the crash of a controller, apiserver or sidecar");
  return fault;
}

}  // namespace scrim::scenarios
