#include "apiserver/response_formatter.h"

#include "kube/meta.h"
#include "kube/patch.h"

namespace scrim::apiserver {
namespace {

constexpr const char* kMetaVersion = "meta.k8s.io/v1";

bool IsList(const Json& reply) { return reply.contains("items"); }

Json MetadataOf(const Json& object) {
  return {{"apiVersion", kMetaVersion},
          {"kind", "PartialObjectMetadata"},
          {"metadata", At(object, {"metadata"})}};
}

/// Uses the largest unit that fits at least twice.
std::string Age(Duration age) {
  for (const auto& [unit, letter] : {std::pair<Duration, char>(24h, 'd'), {1h, 'h'}, {1min, 'm'}}) {
    if (age >= 2 * unit) return fmt::format("{}{}", age / unit, letter);
  }
  return fmt::format("{}s", std::max<Duration>(age, 0s) / 1s);
}

/// A column's path has only keys and indexes, as in `.status.ports[0].port`.
Json CellOf(const Json& object, const Json& column, Time now) {
  std::string path = StringAt(column, {"jsonPath"});
  std::erase(path, ']');
  std::ranges::replace_if(
      path, [](char c) { return c == '.' || c == '['; }, '/');
  const Json& value = kube::AtPointer(object, path);
  if (value.is_null()) return {};
  const std::string& type = StringAt(column, {"type"});
  if (type == "date") return Age(now - ParseTime(value.text()).value_or(now));
  return type == "string" && !value.is_string() ? Json(Dump(value)) : value;
}

}  // namespace

ApiResult<ResponseFormatter> ResponseFormatter::For(const http::Request& request,
                                                    const RequestInfo& info,
                                                    const ServedResource& served) {
  const std::string include_object = ValueOf(info.query, "includeObject");
  for (const MediaType& media : MediaTypesOf(request, "accept")) {
    if (media.type != "application/json") continue;
    const std::string as = ValueOf(media.parameters, "as");
    if (as.empty()) return ResponseFormatter(served, ResponseForm::kPlain, "");
    if (ValueOf(media.parameters, "v") != "v1") continue;
    if (as == "Table") return ResponseFormatter(served, ResponseForm::kTable, include_object);
    if (as.starts_with("PartialObjectMetadata"))
      return ResponseFormatter(served, ResponseForm::kMetadata, "");
  }
  return tl::unexpected(
      kube::Status{406, "NotAcceptable", "replies come only as application/json"});
}

Json ResponseFormatter::FormatReply(Json reply, Time now) const {
  if (form_ == ResponseForm::kPlain || StringAt(reply, {"kind"}) == "Status") return reply;
  if (form_ == ResponseForm::kTable) return Table(reply, now);
  if (!IsList(reply)) return MetadataOf(reply);
  for (Json& item : reply["items"].mutable_elements()) item = MetadataOf(item);
  reply.Merge({{"apiVersion", kMetaVersion}, {"kind", "PartialObjectMetadataList"}});
  return reply;
}

Json ResponseFormatter::Table(const Json& reply, Time now) const {
  Json table = {{"apiVersion", kMetaVersion}, {"kind", "Table"}, {"rows", Json::array()}};
  table["metadata"] =
      IsList(reply) ? At(reply, {"metadata"}) : Json{{"resourceVersion", kube::VersionOf(reply)}};
  Json& headings = table["columnDefinitions"];
  headings.push_back({{"name", "Name"}, {"type", "string"}, {"format", "name"}});
  for (const Json& column : served_->columns.elements())
    headings.push_back({{"name", column["name"]}, {"type", column["type"]}});

  const Json objects = IsList(reply) ? reply["items"] : Json::array({reply});
  for (const Json& object : objects.elements()) {
    Json row;
    row["cells"].push_back(kube::KeyOf(object).name);
    for (const Json& column : served_->columns.elements())
      row["cells"].push_back(CellOf(object, column, now));
    if (include_object_ != "None")
      row["object"] = include_object_ == "Object" ? object : MetadataOf(object);
    table["rows"].push_back(std::move(row));
  }
  return table;
}

}  // namespace scrim::apiserver
