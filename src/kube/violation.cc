#include "kube/violation.h"

#include "base/text.h"

namespace scrim::kube {
namespace {

Json CauseOf(const Violation& violation) {
  static const Strings kTypeNames{"Invalid",      "Required",  "Forbidden",
                                  "NotSupported", "Duplicate", "TooLong"};
  Json cause = {{"reason", "FieldValue" + kTypeNames[static_cast<std::size_t>(violation.type)]},
                {"field", violation.path},
                {"message", violation.message}};
  if (violation.blames_map) {
    const std::size_t key = violation.path.rfind('[');
    cause["field"] = violation.path.substr(0, key);
    cause["message"] = fmt::format("{} {}", violation.path.substr(key), violation.message);
  }
  return cause;
}

}  // namespace

Status InvalidObject(const Resource& resource, const std::string& name,
                     const Violations& violations) {
  Strings lines;
  Json details = {{"group", resource.group}, {"kind", resource.kind}, {"name", name}};
  for (const Violation& violation : violations) {
    lines.push_back((violation.path.empty() ? "" : violation.path + ": ") + violation.message);
    details["causes"].push_back(CauseOf(violation));
  }
  const std::string kind = resource.kind + (resource.group.empty() ? "" : "." + resource.group);
  return {Status::kInvalid, "Invalid",
          fmt::format("{} {} is invalid: {}", kind, Quote(name), Join(lines, "; ")),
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
