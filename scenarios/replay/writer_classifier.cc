#include "scenarios/replay/writer_classifier.h"

#include <algorithm>

namespace scrim::scenarios {

// A Go client's user agent, and with it its field manager, is the name of its binary.
WriterClassifier::WriterClassifier(const Strings& extra_controller_names)
    : controller_names_{"agones-controller",
                        "agones-extensions",
                        "agones-allocator",
                        "controller",
                        "extensions",
                        "allocator",
                        "scrim",
                        "scrim-allocator",
                        "scrim-controller",
                        "scrim-apiserver"} {
  controller_names_.insert(controller_names_.end(), extra_controller_names.begin(),
                           extra_controller_names.end());
}

WriterRole WriterClassifier::OfName(const std::string& name) const {
  if (name.empty()) return WriterRole::kUnknown;
  if (name == "agones-sdk" || name == "sdk-server" || name == "scrim-sidecar")
    return WriterRole::kSidecar;
  return std::ranges::count(controller_names_, name) > 0 ? WriterRole::kController
                                                         : WriterRole::kExternal;
}

WriterRole WriterClassifier::OfRequest(const std::string& user,
                                       const std::string& user_agent) const {
  WriterRole writer = WriterRole::kUnknown;
  for (const std::string& name :
       {user, Split(user, ':').back(), user_agent, Split(user_agent, '/')[0]}) {
    if (!name.empty()) writer = OfName(name);
    if (writer == WriterRole::kController || writer == WriterRole::kSidecar) break;
  }
  return writer;
}

WriterRole WriterClassifier::OfField(const Json& object, const Strings& path) const {
  for (const Json& entry : At(object, {"metadata", "managedFields"}).elements()) {
    const Json* fields = &At(entry, {"fieldsV1"});
    for (const std::string& key : path) fields = &At(*fields, {"f:" + key});
    if (!fields->is_null()) return OfName(StringAt(entry, {"manager"}));
  }
  return WriterRole::kUnknown;
}

}  // namespace scrim::scenarios
