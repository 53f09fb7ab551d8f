#include "scenarios/replay/writers.h"

#include <algorithm>

namespace scrim::scenarios {

// A Go client's user agent, and with it its field manager, is the name of its binary.
Writers::Writers(const Strings& more)
    : controller_{"agones-controller",
                  "agones-extensions",
                  "agones-allocator",
                  "controller",
                  "extensions",
                  "allocator",
                  "scrim",
                  "scrim-controller",
                  "scrim-apiserver"} {
  controller_.insert(controller_.end(), more.begin(), more.end());
}

Writer Writers::Named(const std::string& name) const {
  if (name.empty()) return Writer::kUnknown;
  if (name == "agones-sdk" || name == "sdk-server" || name == "scrim-sidecar")
    return Writer::kSidecar;
  return std::ranges::count(controller_, name) > 0 ? Writer::kController : Writer::kOutsider;
}

Writer Writers::OfRequest(const std::string& user, const std::string& user_agent) const {
  Writer writer = Writer::kUnknown;
  for (const std::string& name :
       {user, Split(user, ':').back(), user_agent, Split(user_agent, '/')[0]}) {
    if (!name.empty()) writer = Named(name);
    if (writer == Writer::kController || writer == Writer::kSidecar) break;
  }
  return writer;
}

Writer Writers::OfField(const Json& object, const Strings& path) const {
  for (const Json& entry : At(object, {"metadata", "managedFields"})) {
    const Json* fields = &At(entry, {"fieldsV1"});
    for (const std::string& key : path) fields = &At(*fields, {"f:" + key});
    if (!fields->is_null()) return Named(StringAt(entry, {"manager"}));
  }
  return Writer::kUnknown;
}

}  // namespace scrim::scenarios
