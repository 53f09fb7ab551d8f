#include "apiserver/presenter.h"

#include "kube/meta.h"

namespace scrim::apiserver {
namespace {

constexpr const char* kMetaVersion = "meta.k8s.io/v1";

bool IsList(const Json& reply) { return reply.contains("items"); }

Json MetadataOf(const Json& object) {
  return {{"apiVersion", kMetaVersion},
          {"kind", "PartialObjectMetadata"},
          {"metadata", At(object, {"metadata"})}};
}

/// In the largest unit of which there are at least two.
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
  const Json::json_pointer pointer(path);
  if (!object.contains(pointer)) return {};
  const Json& value = object[pointer];
  const std::string& type = StringAt(column, {"type"});
  if (type == "date") return Age(now - ParseTime(StringAt(value, {})).value_or(now));
  return type == "string" && !value.is_string() ? Json(Dump(value)) : value;
}

}  // namespace

Outcome<Presenter> Presenter::For(const http::Request& request, const Route& route,
                                  const Endpoint& endpoint) {
  const std::string row_object = ValueOf(route.query, "includeObject");
  for (const MediaType& media : MediaTypesOf(request, "accept")) {
    if (media.type != "application/json") continue;
    const std::string as = ValueOf(media.parameters, "as");
    if (as.empty()) return Presenter(endpoint, Form::kPlain, "");
    if (ValueOf(media.parameters, "v") != "v1") continue;
    if (as == "Table") return Presenter(endpoint, Form::kTable, row_object);
    if (as.starts_with("PartialObjectMetadata")) return Presenter(endpoint, Form::kMetadata, "");
  }
  return tl::unexpected(
      kube::Status{406, "NotAcceptable", "replies come only as application/json"});
}

Json Presenter::Present(Json reply, Time now) const {
  if (form_ == Form::kPlain || StringAt(reply, {"kind"}) == "Status") return reply;
  if (form_ == Form::kTable) return Table(reply, now);
  if (!IsList(reply)) return MetadataOf(reply);
  for (Json& item : reply["items"]) item = MetadataOf(item);
  reply.update({{"apiVersion", kMetaVersion}, {"kind", "PartialObjectMetadataList"}});
  return reply;
}

Json Presenter::Table(const Json& reply, Time now) const {
  Json table = {{"apiVersion", kMetaVersion}, {"kind", "Table"}, {"rows", Json::array()}};
  table["metadata"] =
      IsList(reply) ? At(reply, {"metadata"}) : Json{{"resourceVersion", kube::VersionOf(reply)}};
  Json& headings = table["columnDefinitions"];
  headings.push_back({{"name", "Name"}, {"type", "string"}, {"format", "name"}});
  for (const Json& column : endpoint_->columns)
    headings.push_back({{"name", column["name"]}, {"type", column["type"]}});

  for (const Json& object : IsList(reply) ? reply["items"] : Json::array({reply})) {
    Json row;
    row["cells"].push_back(kube::KeyOf(object).name);
    for (const Json& column : endpoint_->columns)
      row["cells"].push_back(CellOf(object, column, now));
    if (row_object_ != "None")
      row["object"] = row_object_ == "Object" ? object : MetadataOf(object);
    table["rows"].push_back(std::move(row));
  }
  return table;
}

}  // namespace scrim::apiserver
