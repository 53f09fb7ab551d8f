#include "apiserver/discovery.h"

namespace scrim::apiserver {

namespace {

Json ApiResourceEntry(const ServedResource& served) {
  const kube::Resource payload = served.BodyResource();
  Json listing = {{"name", served.Plural()},
                  {"singularName", served.subresource.empty() ? Lowercase(payload.kind) : ""},
                  {"kind", payload.kind},
                  {"namespaced", served.resource.namespaced},
                  {"verbs", served.verbs},
                  {"shortNames", served.short_names}};
  if (!payload.Is(served.resource))
    listing.Merge({{"group", payload.group}, {"version", payload.version}});
  return listing;
}

}  // namespace

DocumentsByPath DiscoveryDocuments(const ResourcesByGroupVersion& groups) {
  DocumentsByPath documents;
  std::map<std::string, Json> by_group;
  for (const auto& [api_version, resources] : groups) {
    const kube::Resource& first = resources.front().resource;
    Json& list = documents[first.GroupPath()];
    list = {{"apiVersion", "v1"}, {"kind", "APIResourceList"}, {"groupVersion", api_version}};
    for (const ServedResource& served : resources)
      list["resources"].push_back(ApiResourceEntry(served));
    if (first.group.empty()) {
      documents["/api"] = {{"kind", "APIVersions"}, {"versions", Json::array({first.version})}};
      continue;
    }
    const Json version = {{"groupVersion", api_version}, {"version", first.version}};
    Json& group = by_group[first.group];
    group["name"] = first.group;
    group["versions"].push_back(version);
    group.SetIfMissing("preferredVersion", version);
  }
  Json& all = documents["/apis"];
  all = {{"apiVersion", "v1"}, {"kind", "APIGroupList"}};
  for (auto& [name, group] : by_group) {
    all["groups"].push_back(group);
    group.Merge({{"apiVersion", "v1"}, {"kind", "APIGroup"}});
    documents["/apis/" + name] = group;
  }
  return documents;
}

Json AggregatedDiscovery(const ResourcesByGroupVersion& groups) {
  std::map<std::string, Json> versions;  // By group.
  for (const auto& [api_version, resources] : groups) {
    const kube::Resource& first = resources.front().resource;
    Json version = {{"version", first.version}, {"freshness", "Current"}};
    for (const ServedResource& served : resources) {
      const kube::Resource& resource = served.resource;
      version["resources"].push_back(
          {{"resource", resource.plural},
           {"singularResource", Lowercase(resource.kind)},
           {"responseKind",
            {{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}}},
           {"scope", "Namespaced"},
           {"verbs", served.verbs},
           {"shortNames", served.short_names}});
    }
    versions[first.group].push_back(std::move(version));
  }
  Json list = {{"apiVersion", "apidiscovery.k8s.io/v2"},
               {"kind", "APIGroupDiscoveryList"},
               {"metadata", Json::object()}};
  for (const auto& [name, of_group] : versions)
    list["items"].push_back({{"metadata", {{"name", name}}}, {"versions", of_group}});
  return list;
}

}  // namespace scrim::apiserver
