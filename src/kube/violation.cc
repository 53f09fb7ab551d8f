#include "kube/violation.h"

#include "base/text.h"

namespace scrim::kube {

Status InvalidObject(const Resource& resource, const std::string& name,
                     const Violations& violations) {
  Strings lines;
  Json details = {{"group", resource.group}, {"kind", resource.kind}, {"name", name}};
  for (const auto& [path, message] : violations) {
    lines.push_back(path.empty() ? message : fmt::format("{}: {}", path, message));
    details["causes"].push_back(
        {{"reason", "FieldValueInvalid"}, {"field", path}, {"message", message}});
  }
  return {Status::kInvalid, "Invalid",
          fmt::format("{} {} is invalid: {}", resource.kind, Quote(name), Join(lines, "; ")),
          std::move(details)};
}

Json StatusObject(const Status& status) {
  Json object = {{"apiVersion", "v1"},       {"kind", "Status"},    {"metadata", Json::object()},
                 {"status", "Failure"},      {"code", status.code}, {"reason", status.reason},
                 {"message", status.message}};
  if (!status.details.is_null()) object["details"] = status.details;
  return object;
}

}  // namespace scrim::kube
