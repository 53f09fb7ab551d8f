#include "fakes/cluster/scheduler/pod_constraints.h"

#include <algorithm>

namespace scrim::fakes {
namespace {

constexpr const char* kRequiredTerms = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr const char* kPreferredTerms = "preferredDuringSchedulingIgnoredDuringExecution";

kube::Selector ReadNodeRequirements(const Field& list) {
  kube::Selector selector;
  for (const Field& one : list.Items()) {
    const auto op = one["operator"].Choice<kube::Selector::Operator>(
        {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});
    Strings values = one["values"].StringList();
    if (values.empty()) values.emplace_back();  // Gt and Lt read the first.
    selector.requirements.push_back({one["key"].String(), op, std::move(values)});
  }
  return selector;
}

NodeSelectorTerm ReadNodeTerm(const Field& term, int weight) {
  return {ReadNodeRequirements(term["matchExpressions"]), ReadNodeRequirements(term["matchFields"]),
          weight};
}

std::optional<kube::Selector> ReadOptionalSelector(const Field& selector) {
  if (!selector.present()) return std::nullopt;
  return kube::ReadSelector(selector);
}

PodAffinityTerm ReadPodTerm(const Field& term, int weight) {
  return {ReadOptionalSelector(term["labelSelector"]),
          term["matchLabelKeys"].StringList(),
          term["mismatchLabelKeys"].StringList(),
          term["namespaces"].StringList(),
          ReadOptionalSelector(term["namespaceSelector"]),
          term["topologyKey"].String(),
          weight};
}

void ReadAffinity(const Field& affinity, PodConstraints& pod) {
  for (const Field& term : affinity["nodeAffinity"][kRequiredTerms]["nodeSelectorTerms"].Items())
    pod.required_nodes.push_back(ReadNodeTerm(term, 0));
  for (const Field& term : affinity["nodeAffinity"][kPreferredTerms].Items())
    pod.preferred_nodes.push_back(ReadNodeTerm(term["preference"], term["weight"].Int()));
  for (const Field& term : affinity["podAffinity"][kRequiredTerms].Items())
    pod.required_affinity.push_back(ReadPodTerm(term, 0));
  for (const Field& term : affinity["podAntiAffinity"][kRequiredTerms].Items())
    pod.required_anti_affinity.push_back(ReadPodTerm(term, 0));
  for (const auto& [kind, sign] : {std::pair("podAffinity", 1), std::pair("podAntiAffinity", -1)}) {
    for (const Field& term : affinity[kind][kPreferredTerms].Items())
      pod.preferred_pods.push_back(
          ReadPodTerm(term["podAffinityTerm"], sign * term["weight"].Int()));
  }
}

void ReadRequests(const Field& spec, PodConstraints& pod) {
  static const ResourceList kScoredFallbacks{{"cpu", 100},
                                             {"memory", (std::int64_t{200} << 20) * 1000}};
  const ResourceList scored = PodTotal(spec, "requests", kScoredFallbacks);
  pod.scored_cpu = AmountOf(scored, "cpu");
  pod.scored_memory = AmountOf(scored, "memory");
  for (const auto& [name, amount] : PodTotal(spec, "requests")) {
    if (name == "cpu") {
      pod.cpu = amount;
    } else if (name == "memory") {
      pod.memory = amount;
    } else if (amount > 0) {
      pod.other_requests[name] = amount;
    }
  }
}

void ReadHostPorts(const Field& container, PodConstraints& pod) {
  for (const Field& port : container["ports"].Items()) {
    if (port["hostPort"].Int() == 0) continue;
    HostPortClaim claim{model::ReadPort(port, port["hostPort"]), port["hostIP"].String()};
    claim.port.name.clear();
    if (claim.address == "0.0.0.0") claim.address.clear();
    pod.host_ports.push_back(std::move(claim));
  }
}

Toleration ReadToleration(const Field& field) {
  Toleration toleration{.key = field["key"].String(), .effect = ReadTaintEffect(field["effect"])};
  if (field["operator"].String() != "Exists") toleration.value = field["value"].String();
  if (const Json& seconds = field["tolerationSeconds"].json(); seconds.is_number())
    toleration.duration =
        1s * std::clamp<std::int64_t>(seconds.number<std::int64_t>(), 0, 24h * 3650 / 1s);
  return toleration;
}

}  // namespace

bool NodeSelectorTerm::Matches(const SchedulableNode& node) const {
  return (!labels.requirements.empty() || !fields.requirements.empty()) &&
         fields.Matches(node.fields) && labels.Matches(node.labels);
}

bool PodConstraints::Tolerates(const Taint& taint) const {
  return std::ranges::any_of(tolerations,
                             [&](const Toleration& one) { return one.Tolerates(taint); });
}

const Taint* PodConstraints::FindRepellingTaint(const SchedulableNode& node) const {
  for (const Taint& taint : node.taints) {
    if (taint.effect != TaintEffect::kPreferNoSchedule && !Tolerates(taint)) return &taint;
  }
  return nullptr;
}

std::optional<Duration> PodConstraints::TimeUntilEviction(const SchedulableNode& node) const {
  std::optional<Duration> shortest;
  for (const Taint& taint : node.taints) {
    if (taint.effect != TaintEffect::kNoExecute) continue;
    const auto toleration = std::ranges::find_if(
        tolerations, [&](const Toleration& one) { return one.Tolerates(taint); });
    // A real API server adds these two tolerations to a Pod that lacks them.
    const bool by_default = taint.key == kNotReadyTaint || taint.key == kUnreachableTaint;
    std::optional<Duration> stay = by_default ? 300s : 0s;
    if (toleration != tolerations.end()) stay = toleration->duration;
    if (stay) shortest = std::min(*stay, shortest.value_or(*stay));
  }
  return shortest;
}

bool PodConstraints::Selects(const SchedulableNode& node) const {
  const auto matches = [&node](const NodeSelectorTerm& term) { return term.Matches(node); };
  return node_selector.Matches(node.labels) &&
         (required_nodes.empty() || std::ranges::any_of(required_nodes, matches));
}

PodConstraints ReadPodConstraints(const Field& pod_spec) {
  PodConstraints pod{.node_selector = kube::Selector::Of(pod_spec["nodeSelector"].Map()),
                     .priority = pod_spec["priority"].Int(0, std::numeric_limits<int>::min()),
                     .preempts = pod_spec["preemptionPolicy"].String() != "Never",
                     .gated = !pod_spec["schedulingGates"].json().empty()};
  ReadRequests(pod_spec, pod);
  ReadAffinity(pod_spec["affinity"], pod);
  for (const Field& container : pod_spec["initContainers"].Items()) {
    if (container["restartPolicy"].String() == "Always") ReadHostPorts(container, pod);
  }
  for (const Field& container : pod_spec["containers"].Items()) ReadHostPorts(container, pod);
  for (const Field& container : AllContainersOf(pod_spec))
    pod.images.push_back(container["image"].String());
  for (const Field& toleration : pod_spec["tolerations"].Items())
    pod.tolerations.push_back(ReadToleration(toleration));
  for (const Field& one : pod_spec["topologySpreadConstraints"].Items()) {
    const bool required = one["whenUnsatisfiable"].String() == "DoNotSchedule";
    (required ? pod.required_spread : pod.preferred_spread)
        .push_back({ReadPodTerm(one, 0), one["maxSkew"].Int(1), one["minDomains"].Int(1),
                    one["nodeAffinityPolicy"].String() != "Ignore",
                    one["nodeTaintsPolicy"].String() == "Honor"});
  }
  return pod;
}

}  // namespace scrim::fakes
