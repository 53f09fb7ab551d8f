#include "apiserver/discovery.h"

namespace scrim::apiserver {

namespace {

Json Listing(const Endpoint& endpoint) {
  const kube::Resource payload = endpoint.Payload();
  Json listing = {{"name", endpoint.Plural()},
                  {"singularName", endpoint.subresource.empty() ? Lowercase(payload.kind) : ""},
                  {"kind", payload.kind},
                  {"namespaced", endpoint.resource.namespaced},
                  {"verbs", endpoint.verbs},
                  {"shortNames", endpoint.short_names}};
  if (!payload.Is(endpoint.resource))
    listing.update({{"group", payload.group}, {"version", payload.version}});
  return listing;
}

}  // namespace

Documents DiscoveryDocuments(const Groups& groups) {
  Documents documents;
  std::map<std::string, Json> by_group;
  for (const auto& [api_version, endpoints] : groups) {
    const kube::Resource& first = endpoints.front().resource;
    Json& list = documents[first.GroupPath()] = {
        {"apiVersion", "v1"}, {"kind", "APIResourceList"}, {"groupVersion", api_version}};
    for (const Endpoint& endpoint : endpoints) list["resources"].push_back(Listing(endpoint));
    if (first.group.empty()) {
      documents["/api"] = {{"kind", "APIVersions"}, {"versions", Json::array({first.version})}};
      continue;
    }
    const Json version = {{"groupVersion", api_version}, {"version", first.version}};
    Json& group = by_group[first.group];
    group["name"] = first.group;
    group["versions"].push_back(version);
    group.emplace("preferredVersion", version);
  }
  Json& all = documents["/apis"] = {{"apiVersion", "v1"}, {"kind", "APIGroupList"}};
  for (auto& [name, group] : by_group) {
    all["groups"].push_back(group);
    group.update({{"apiVersion", "v1"}, {"kind", "APIGroup"}});
    documents["/apis/" + name] = group;
  }
  return documents;
}

Json AggregatedDiscovery(const Groups& groups) {
  std::map<std::string, Json> versions;  // By group.
  for (const auto& [api_version, endpoints] : groups) {
    const kube::Resource& first = endpoints.front().resource;
    Json version = {{"version", first.version}, {"freshness", "Current"}};
    for (const Endpoint& endpoint : endpoints) {
      const kube::Resource& resource = endpoint.resource;
      version["resources"].push_back(
          {{"resource", resource.plural},
           {"singularResource", Lowercase(resource.kind)},
           {"responseKind",
            {{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}}},
           {"scope", "Namespaced"},
           {"verbs", endpoint.verbs},
           {"shortNames", endpoint.short_names}});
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
