#include <set>

#include "fakes/kube/built_in/checks.h"
#include "fakes/kube/pod_resources.h"

namespace scrim::fakes {
namespace {

void CheckNamespace(const Field& object) {
  const Field labels = object["metadata"]["labels"];
  constexpr std::string_view kPrefix = "pod-security.kubernetes.io/";
  for (const std::string& key : labels.Keys()) {
    if (!key.starts_with(kPrefix)) continue;
    const std::string mode = Split(key.substr(kPrefix.size()), '-')[0];
    const bool is_version = key == fmt::format("{}{}-version", kPrefix, mode);
    if ((mode != "enforce" && mode != "audit" && mode != "warn") ||
        (!is_version && !key.ends_with(mode)))
      labels[key].Invalid("is no label of Pod Security");
    const std::string value = labels[key].String();
    if (!is_version) {
      labels[key].Choice<int>({"privileged", "baseline", "restricted"});
    } else if (value != "latest" && !(value.starts_with("v1.") && ParseInt(value.substr(3)))) {
      labels[key].Invalid("must be latest or a version such as v1.34");
    }
  }
}

void CheckNodeSpec(const Field& spec) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Field& taint : spec["taints"].Items()) {
    if (!seen.emplace(taint["key"].String(), taint["effect"].String()).second)
      taint.Invalid("has the key and effect of another taint");
  }
}

void CheckSecret(const Field& secret) {
  static const std::map<std::string, Strings> kKeysByType{
      {"kubernetes.io/dockerconfigjson", {".dockerconfigjson"}},
      {"kubernetes.io/ssh-auth", {"ssh-privatekey"}},
      {"kubernetes.io/tls", {"tls.crt", "tls.key"}}};
  const auto found = kKeysByType.find(secret["type"].String());
  if (found == kKeysByType.end()) return;
  for (const std::string& key : found->second) {
    if (!secret["data"][key].present() && !secret["stringData"][key].present())
      secret["type"].Invalid(fmt::format("{} needs the key {}", found->first, key));
  }
}

void CheckLimitRangeItem(const Field& item) {
  if (item["type"].String() == "Pod") {
    for (const char* key : {"default", "defaultRequest"}) Forbid(item[key], "is not for a Pod");
  }
  constexpr std::array kAscending{"min", "defaultRequest", "default", "max"};
  for (std::size_t low = 0; low < kAscending.size(); ++low) {
    for (std::size_t high = low + 1; high < kAscending.size(); ++high) {
      const ResourceList upper = ReadResourceList(item[kAscending[high]]);
      for (const auto& [name, amount] : ReadResourceList(item[kAscending[low]])) {
        if (upper.contains(name) && amount > upper.at(name))
          item[kAscending[low]][name].Invalid(fmt::format("is above {}", kAscending[high]));
      }
    }
  }
}

void CheckPriorityClass(const Field& object) {
  if (object["metadata"]["name"].String().starts_with("system-"))
    object["metadata"]["name"].Invalid("may not start with system-");
  if (object["value"].json() > 1'000'000'000) object["value"].Invalid("must be at most 1000000000");
}

void CheckPolicyRule(const Field& rule) {
  if (!rule["nonResourceURLs"].json().empty()) return;
  for (const char* key : {"apiGroups", "resources"}) {
    if (rule[key].json().empty()) rule.Invalid(fmt::format("needs {}", key));
  }
}

void CheckRoleSubject(const Field& subject) {
  const bool is_account = subject["kind"].String() == "ServiceAccount";
  if (is_account) FindFieldCheck("dns-subdomain")(subject["name"]);
  const std::string group = subject["apiGroup"].String();
  if (!group.empty() && (is_account || group != "rbac.authorization.k8s.io"))
    subject["apiGroup"].Invalid("is not the group of this kind");
}

void CheckClusterRoleBinding(const Field& binding) {
  binding["roleRef"]["kind"].Choice<int>({"ClusterRole"});
  for (const Field& subject : binding["subjects"].Items()) {
    if (subject["kind"].String() == "ServiceAccount" && subject["namespace"].String().empty())
      subject.Invalid("needs a namespace");
  }
}

void CheckDefinition(const Field& object) {
  const Field spec = object["spec"];
  const std::string name = spec["names"]["plural"].String() + "." + spec["group"].String();
  if (object["metadata"]["name"].String() != name)
    object["metadata"]["name"].Invalid("must be " + name);
  const auto is_stored = [](const Field& version) { return version["storage"].Bool(); };
  if (std::ranges::count_if(spec["versions"].Items(), is_stored) != 1)
    spec["versions"].Invalid("needs exactly one with storage: true");
}

}  // namespace

const FieldChecks& PolicyChecks() {
  static const FieldChecks kChecks{{"apiextensions.v1.CustomResourceDefinition", CheckDefinition},
                                   {"core.v1.LimitRangeItem", CheckLimitRangeItem},
                                   {"core.v1.Namespace", CheckNamespace},
                                   {"core.v1.NodeSpec", CheckNodeSpec},
                                   {"core.v1.Secret", CheckSecret},
                                   {"rbac.v1.ClusterRoleBinding", CheckClusterRoleBinding},
                                   {"rbac.v1.PolicyRule", CheckPolicyRule},
                                   {"rbac.v1.Subject", CheckRoleSubject},
                                   {"scheduling.v1.PriorityClass", CheckPriorityClass}};
  return kChecks;
}

}  // namespace scrim::fakes
