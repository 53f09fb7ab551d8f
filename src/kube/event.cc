#include "kube/event.h"

#include "base/hash.h"

namespace scrim::kube {

Request PostWarning(const Resource& resource, const Meta& object, const Warning& warning,
                    const std::string& component, Time now) {
  const std::string name =
      object.key.name + "." + Hex(Hash(object.uid + warning.reason + warning.message));
  Json event = NewObject(kEvents, {object.key.ns, name});
  event["involvedObject"] = {{"apiVersion", resource.ApiVersion()},
                             {"kind", resource.kind},
                             {"namespace", object.key.ns},
                             {"name", object.key.name},
                             {"uid", object.uid}};
  event["type"] = "Warning";
  event["reason"] = warning.reason;
  event["message"] = warning.message;
  event["source"]["component"] = component;
  event["count"] = 1;
  event["firstTimestamp"] = event["lastTimestamp"] = FormatTime(now);
  return {.verb = Verb::kCreate,
          .resource = kEvents,
          .key = {.ns = object.key.ns},
          .body = std::move(event)};
}

}  // namespace scrim::kube
