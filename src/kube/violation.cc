#include "kube/violation.h"

#include "base/text.h"

namespace scrim::kube {

Status InvalidObject(const Resource& resource, const std::string& name,
                     const Violations& violations) {
  Strings lines;
  for (const auto& [path, message] : violations)
    lines.push_back(path.empty() ? message : fmt::format("{}: {}", path, message));
  return {Status::kInvalid, "Invalid",
          fmt::format("{} {} is invalid: {}", resource.kind, Quote(name), Join(lines, "; "))};
}

Json StatusObject(const Status& status, const Violations& causes) {
  Json object = {{"apiVersion", "v1"},       {"kind", "Status"},    {"metadata", Json::object()},
                 {"status", "Failure"},      {"code", status.code}, {"reason", status.reason},
                 {"message", status.message}};
  for (const auto& [path, message] : causes) {
    object["details"]["causes"].push_back(
        {{"reason", "FieldValueInvalid"}, {"field", path}, {"message", message}});
  }
  return object;
}

}  // namespace scrim::kube
