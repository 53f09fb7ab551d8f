#include "apiserver/server_config.h"

#include <set>

#include "base/error_list.h"
#include "base/tls.h"

namespace scrim::apiserver {
namespace {

void CheckResource(const ServedResource& served, ErrorList& errors) {
  const auto add = [&](std::string_view problem) {
    errors.Add(fmt::format("the endpoint {} {}", served.resource.Name(), problem));
  };
  if (served.storage == nullptr) add("has no storage");
  if (!At(served.schema, {"properties"}).is_object()) add("has no schema");
  if (served.resource.group.empty() || !served.resource.namespaced)
    add("must be in a group, and have namespaces");
  const Strings known{"create", "delete", "get", "list", "patch", "update", "watch"};
  for (const std::string& verb : served.verbs) {
    if (std::ranges::count(known, verb) == 0) add("has the unknown verb " + Quote(verb));
  }
  if (served.SupportsVerb("patch") &&
      !(served.SupportsVerb("get") && served.SupportsVerb("update")))
    add("cannot patch without get and update");
}

}  // namespace

ServedResource WithCommonFields(ServedResource served) {
  Json& properties = served.schema["properties"];
  properties["apiVersion"] = {{"type", "string"}};
  properties["kind"] = {{"type", "string"}};
  properties["metadata"] = {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
  return served;
}

Result<CompletedServerConfig> ServerConfig::Complete() const {
  ErrorList errors;
  if (api == nullptr) errors.Add("a Kubernetes API is needed, to authenticate and authorize");
  if (resources.empty()) errors.Add("there is no endpoint");
  std::set<std::string> names;
  for (const ServedResource& served : resources) {
    CheckResource(served, errors);
    if (!names.insert(served.resource.ApiVersion() + "/" + served.Plural()).second)
      errors.Add(fmt::format("the endpoint {} is there twice", served.resource.Name()));
  }
  for (const PostStartHook& hook : hooks) {
    if (hook.name.empty() || !hook.start || !hook.done || !names.insert(hook.name).second)
      errors.Add(
          fmt::format("the hook {} needs a name of its own, a start and an end", Quote(hook.name)));
  }
  RETURN_IF_ERROR(errors.ToResult());

  CompletedServerConfig completed{api, verify ? verify : VerifyClient, {}, admission, hooks};
  for (const ServedResource& served : resources)
    completed.groups[served.resource.ApiVersion()].push_back(WithCommonFields(served));
  return completed;
}

}  // namespace scrim::apiserver
