#include "apiserver/config.h"

#include <set>

#include "base/problems.h"
#include "base/tls.h"

namespace scrim::apiserver {
namespace {

void CheckEndpoint(const Endpoint& endpoint, Problems& problems) {
  const auto add = [&](std::string_view problem) {
    problems.Add(fmt::format("the endpoint {} {}", endpoint.resource.Name(), problem));
  };
  if (endpoint.storage == nullptr) add("has no storage");
  if (!At(endpoint.schema, {"properties"}).is_object()) add("has no schema");
  if (endpoint.resource.group.empty() || !endpoint.resource.namespaced)
    add("must be in a group, and have namespaces");
  const Strings known{"create", "delete", "get", "list", "patch", "update", "watch"};
  for (const std::string& verb : endpoint.verbs) {
    if (std::ranges::count(known, verb) == 0) add("has the unknown verb " + Quote(verb));
  }
  if (endpoint.Takes("patch") && !(endpoint.Takes("get") && endpoint.Takes("update")))
    add("cannot patch without get and update");
}

}  // namespace

Endpoint WithCommonFields(Endpoint endpoint) {
  Json& properties = endpoint.schema["properties"];
  properties["apiVersion"] = properties["kind"] = {{"type", "string"}};
  properties["metadata"] = {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
  return endpoint;
}

Result<CompletedConfig> Config::Complete() const {
  Problems problems;
  if (api == nullptr) problems.Add("a Kubernetes API is needed, to authenticate and authorize");
  if (endpoints.empty()) problems.Add("there is no endpoint");
  std::set<std::string> names;
  for (const Endpoint& endpoint : endpoints) {
    CheckEndpoint(endpoint, problems);
    if (!names.insert(endpoint.resource.ApiVersion() + "/" + endpoint.Plural()).second)
      problems.Add(fmt::format("the endpoint {} is there twice", endpoint.resource.Name()));
  }
  for (const PostStartHook& hook : hooks) {
    if (hook.name.empty() || !hook.start || !hook.done || !names.insert(hook.name).second)
      problems.Add(
          fmt::format("the hook {} needs a name of its own, a start and an end", Quote(hook.name)));
  }
  RETURN_IF_ERROR(problems.Check());

  CompletedConfig completed{api, verify ? verify : VerifyClient, {}, admission, hooks};
  for (const Endpoint& endpoint : endpoints)
    completed.groups[endpoint.resource.ApiVersion()].push_back(WithCommonFields(endpoint));
  return completed;
}

}  // namespace scrim::apiserver
