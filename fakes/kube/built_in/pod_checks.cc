#include <set>

#include "fakes/kube/built_in/checks.h"
#include "fakes/kube/pod_resources.h"
#include "kube/quantity.h"
#include "model/metadata_patch.h"

namespace scrim::fakes {
namespace {

constexpr std::array kProbes{"livenessProbe", "readinessProbe", "startupProbe"};

void CheckRequirementValues(const Field& requirement) {
  const std::string op = requirement["operator"].String();
  const Field values = requirement["values"];
  if (op == "Exists" || op == "DoesNotExist") {
    if (!values.json().empty()) values.Invalid("must be empty with the operator " + op);
  } else if (op == "Gt" || op == "Lt") {
    if (values.json().size() != 1) requirement.Invalid("needs one value with the operator " + op);
  } else if (values.json().empty()) {
    requirement.Invalid("needs values with the operator " + op);
  }
}

void CheckNodeSelector(const Field& selector) {
  for (const Field& term : selector["nodeSelectorTerms"].Items()) {
    for (const Field& requirement : term["matchExpressions"].Items()) {
      for (const Field& value : requirement["values"].Items()) FindFieldCheck("label-value")(value);
    }
  }
}

void CheckVariable(const Field& variable) {
  if (!variable["value"].String().empty())
    Forbid(variable["valueFrom"], "cannot stand beside a value");
}

void CheckResourceRequirements(const Field& resources) {
  for (const std::string& name : resources["requests"].Keys()) {
    const Field request = resources["requests"][name];
    const auto limit = kube::QuantityOf(resources["limits"][name].json());
    const auto amount = kube::QuantityOf(request.json());
    if (IsExtendedResource(name) && amount != limit)
      request.Invalid("needs an equal limit, since this resource cannot be overcommitted");
    if (limit && amount > limit)
      request.Invalid(fmt::format("must be less than or equal to the {} limit", name));
  }
  for (const auto& [name, amount] : ReadResourceList(resources["limits"])) {
    if (IsExtendedResource(name) && amount % 1000 != 0)
      resources["limits"][name].Invalid("must be a whole number");
  }
}

void CheckSecurityContext(const Field& context) {
  if (context["privileged"].Bool() && !context["allowPrivilegeEscalation"].Bool(true))
    context.Invalid("cannot be privileged with allowPrivilegeEscalation false");
}

void CheckProfile(const Field& profile) {
  if (profile["type"].String() == "Localhost") {
    profile.Required("localhostProfile");
  } else {
    Forbid(profile["localhostProfile"], "needs the type Localhost");
  }
}

void CheckContainer(const Field& container) {
  for (const char* probe : {"livenessProbe", "startupProbe"}) {
    const Field threshold = container[probe]["successThreshold"];
    if (threshold.Int() > 1) threshold.Invalid("must be 1");
  }
  Forbid(container["readinessProbe"]["terminationGracePeriodSeconds"],
         "is not for a readiness probe");
  for (const Field& mount : container["volumeMounts"].Items()) {
    if (mount["mountPropagation"].String() == "Bidirectional" &&
        !container["securityContext"]["privileged"].Bool())
      mount["mountPropagation"].Invalid("needs a privileged container");
  }
}

void CheckToleration(const Field& toleration) {
  const bool exists = toleration["operator"].String() == "Exists";
  if (!exists && toleration["key"].String().empty())
    toleration.Invalid("needs a key, or the operator Exists");
  if (exists && !toleration["value"].String().empty())
    toleration["value"].Invalid("must be empty with the operator Exists");
  if (toleration["effect"].String() != "NoExecute")
    Forbid(toleration["tolerationSeconds"], "needs the effect NoExecute");
}

void CheckMatchLabelKeys(const Field& term) {
  if (!term["labelSelector"].present() && !term["matchLabelKeys"].json().empty())
    term["matchLabelKeys"].Invalid("needs a labelSelector");
}

void CheckSpreadConstraint(const Field& constraint) {
  CheckMatchLabelKeys(constraint);
  if (constraint["whenUnsatisfiable"].String() != "DoNotSchedule")
    Forbid(constraint["minDomains"], "needs whenUnsatisfiable: DoNotSchedule");
}

void CheckHostPorts(const Field& spec) {
  std::set<std::tuple<std::string, std::string, int>> taken;
  for (const Field& container : spec["containers"].Items()) {
    for (const Field& port : container["ports"].Items()) {
      const int number = port["hostPort"].Int();
      if (number == 0) continue;
      if (!taken.emplace(port["hostIP"].String(), port["protocol"].String("TCP"), number).second)
        port["hostPort"].Invalid(fmt::format("{} is used twice", number));
      if (spec["hostNetwork"].Bool() && number != port["containerPort"].Int())
        port["hostPort"].Invalid("must match containerPort when hostNetwork is true");
    }
  }
}

void CheckContainersInPod(const Field& spec) {
  std::set<std::string> names;
  const Json& grace = spec["terminationGracePeriodSeconds"].json();
  for (const Field& container : AllContainersOf(spec)) {
    if (const std::string name = container["name"].String(); !names.insert(name).second)
      container["name"].Invalid(Quote(name) + " is used twice");
    const Field sleep = container["lifecycle"]["preStop"]["sleep"]["seconds"];
    if (sleep.json() > grace.number_or<std::int64_t>(30))
      sleep.Invalid("must be at most terminationGracePeriodSeconds");
  }
  for (const Field& container : spec["initContainers"].Items()) {
    if (container["restartPolicy"].String() == "Always") continue;
    constexpr const char* kProblem = "needs restartPolicy: Always in an init container";
    Forbid(container["lifecycle"], kProblem);
    for (const char* probe : kProbes) Forbid(container[probe], kProblem);
  }
  for (const Field& container : spec["containers"].Items())
    Forbid(container["restartPolicy"], "is only for init containers");
}

void CheckPodSpec(const Field& spec) {
  CheckContainersInPod(spec);
  CheckHostPorts(spec);
  if (spec["dnsPolicy"].String() == "None" && spec["dnsConfig"]["nameservers"].json().empty())
    spec["dnsPolicy"].Invalid("None needs dnsConfig.nameservers");
  if (spec["hostPID"].Bool() && spec["shareProcessNamespace"].Bool())
    spec["shareProcessNamespace"].Invalid("cannot stand beside hostPID");
  std::set<std::pair<std::string, std::string>> spread;
  for (const Field& one : spec["topologySpreadConstraints"].Items()) {
    if (!spread.emplace(one["topologyKey"].String(), one["whenUnsatisfiable"].String()).second)
      one.Invalid("has the topologyKey and whenUnsatisfiable of another");
  }
}

void CheckPodTemplate(const Field& pod) {
  const Field metadata = pod["metadata"];
  const model::MetadataPatch maps{.labels = metadata["labels"].Map(),
                                  .annotations = metadata["annotations"].Map()};
  for (const kube::Violation& violation : maps.Violations()) metadata.Invalid(violation.message);
}

}  // namespace

const FieldChecks& PodChecks() {
  static const FieldChecks kChecks{{"core.v1.AppArmorProfile", CheckProfile},
                                   {"core.v1.Container", CheckContainer},
                                   {"core.v1.EnvVar", CheckVariable},
                                   {"core.v1.NodeSelector", CheckNodeSelector},
                                   {"core.v1.NodeSelectorRequirement", CheckRequirementValues},
                                   {"core.v1.PodAffinityTerm", CheckMatchLabelKeys},
                                   {"core.v1.PodSpec", CheckPodSpec},
                                   {"core.v1.PodTemplateSpec", CheckPodTemplate},
                                   {"core.v1.ResourceRequirements", CheckResourceRequirements},
                                   {"core.v1.SeccompProfile", CheckProfile},
                                   {"core.v1.SecurityContext", CheckSecurityContext},
                                   {"core.v1.Toleration", CheckToleration},
                                   {"core.v1.TopologySpreadConstraint", CheckSpreadConstraint},
                                   {"meta.v1.LabelSelectorRequirement", CheckRequirementValues}};
  return kChecks;
}

}  // namespace scrim::fakes
