#include "scenarios/render/diff.h"

#include <absl/strings/str_split.h>

#include <set>

#include "base/yaml/document.h"
#include "base/yaml/encoding.h"

namespace scrim::scenarios {
namespace {

/// The things that can be added, removed or changed, by a name such as `cluster service-lobby`.
using Parts = std::map<std::string, Json>;

void AddEndpoints(const std::string& cluster, const Json& assignment, Parts& parts) {
  for (const Json& group : assignment["endpoints"].elements()) {
    for (Json endpoint : group["lb_endpoints"].elements()) {
      const Json socket = At(endpoint, {"endpoint", "address", "socket_address"});
      const HostPort address{socket["address"].text(), socket["port_value"].number_or(0)};
      endpoint["locality"] = group["locality"];
      parts[fmt::format("endpoint {} of {}", address.ToString(), cluster)] = std::move(endpoint);
    }
  }
}

void AddRouteTable(Json table, Parts& parts) {
  const std::string name = StringAt(table, {"name"});
  for (const Json& host : At(table, {"virtual_hosts"}).elements()) {
    const Json::Elements& domains = host["domains"].elements();
    const auto full = std::ranges::find_if(
        domains, [](const Json& domain) { return domain.text().ends_with(".svc"); });
    const Json& domain = full != domains.end() ? *full : host["domains"][0];
    parts[fmt::format("host {} in {}", domain.text(), name)] = host;
  }
  table.erase("virtual_hosts");
  parts["route table " + name] = std::move(table);
}

/// `output` is that of `-o json` or `-o envoy`.
Parts PartsOfResources(const Json& output) {
  const Json& resources = output.contains("static_resources") ? output["static_resources"] : output;
  Parts parts;
  for (Json cluster : resources["clusters"].elements()) {
    const std::string name = StringAt(cluster, {"name"});
    AddEndpoints(name, At(cluster, {"load_assignment"}), parts);
    cluster.erase("load_assignment");
    parts["cluster " + name] = std::move(cluster);
  }
  for (const Json& assignment : resources["endpoints"].elements())
    AddEndpoints(assignment["cluster_name"].text(), assignment, parts);
  for (const Json& table : resources["routes"].elements()) AddRouteTable(table, parts);
  for (const Json& stored : resources["listeners"].elements()) {
    Json listener = stored;
    const Json& table = stored["filter_chains"][0]["filters"][0]["typed_config"]["route_config"];
    if (!table.is_null()) {
      AddRouteTable(table, parts);
      listener["filter_chains"][0]["filters"][0]["typed_config"].erase("route_config");
    }
    parts["listener " + stored["name"].text()] = std::move(listener);
  }
  return parts;
}

/// The notes below the table do not count.
Parts PartsOfTable(std::string text) {
  Parts parts;
  if (!text.starts_with("HOST")) return parts;
  ReplaceAll(text, "no ready host", "-");
  for (const std::string& line : Split(text, '\n') | std::views::drop(1)) {
    Strings cells = absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (cells.empty()) break;
    cells.resize(std::max<std::size_t>(cells.size(), 6));
    parts["host " + cells[0]] = {{"protocol", cells[1]},
                                 {"callers", Join({cells.begin() + 5, cells.end()}, " ")}};
    if (cells[2] != "-")
      parts[fmt::format("endpoint {} of {}", cells[2], cells[0])] = {{"region", cells[3]},
                                                                     {"zone", cells[4]}};
  }
  return parts;
}

std::string DescribeValue(const Json& value) {
  constexpr std::size_t kMaxLength = 100;
  const std::string text = value.is_null() ? "nothing" : Dump(value);
  return text.size() > kMaxLength ? fmt::format("{:.{}}...", text, kMaxLength) : text;
}

void DiffValues(const std::string& path, const Json& before, const Json& after, Strings& lines) {
  if (before == after) return;
  if (before.is_object() && after.is_object()) {
    std::set<std::string> keys;
    for (const Json* side : {&before, &after}) {
      for (const auto& [key, value] : side->members()) keys.insert(key);
    }
    for (const std::string& key : keys)
      DiffValues(path.empty() ? key : fmt::format("{}.{}", path, key), before[key], after[key],
                 lines);
  } else if (before.is_array() && after.is_array() && before.size() == after.size()) {
    for (std::size_t i = 0; i < before.size(); ++i)
      DiffValues(fmt::format("{}[{}]", path, i), before[i], after[i], lines);
  } else {
    lines.push_back(
        fmt::format("    {}: {} -> {}", path, DescribeValue(before), DescribeValue(after)));
  }
}

Strings DiffParts(const Parts& before, const Parts& after) {
  Parts all = before;
  all.insert(after.begin(), after.end());
  Strings lines;
  for (const auto& [name, value] : all) {
    if (!before.contains(name) || !after.contains(name)) {
      lines.push_back((after.contains(name) ? "+ " : "- ") + name);
    } else if (value != after.at(name)) {
      lines.push_back("~ " + name);
      DiffValues("", value, after.at(name), lines);
    }
  }
  for (std::string& line : lines) line = OneLine(line);
  return lines;
}

Parts PartsOfOutput(const std::string& json) { return PartsOfResources(ParseJson(json).value()); }

}  // namespace

Result<Strings> DiffRendering(Files& files, const std::string& old_path,
                              const GatewayRendering& rendering, const RenderManifests& render) {
  if (!files.IsFolder(old_path)) {
    ASSIGN_OR_RETURN(std::string bytes, files.Read(old_path));
    ASSIGN_OR_RETURN(const std::string text, DecodeText(old_path, std::move(bytes)));
    if (Trim(text).empty())
      return Fail("{} is empty; did the command that wrote it fail?", old_path);
    if (IsTableOutput(text))
      return DiffParts(PartsOfTable(text), PartsOfTable(FormatAsTable(rendering)));
    // Several documents are manifests.
    const Json old = ParseDocument(old_path, text).value_or(Document()).json;
    const bool is_bootstrap = old.contains("static_resources");
    if (is_bootstrap || (old.contains("listeners") && !old.contains("kind"))) {
      const Parts now =
          PartsOfOutput(is_bootstrap ? FormatAsBootstrap(rendering) : FormatAsJson(rendering));
      try {
        return DiffParts(PartsOfResources(old), now);
      } catch (const Json::TypeError& error) {
        return Fail("{} is not as scrim render prints it: {}", old_path, error.what());
      }
    }
  }
  ASSIGN_OR_RETURN(const GatewayRendering old, render(old_path));
  return DiffParts(PartsOfOutput(FormatAsJson(old)), PartsOfOutput(FormatAsJson(rendering)));
}

}  // namespace scrim::scenarios
