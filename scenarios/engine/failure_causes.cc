#include "scenarios/engine/failure_causes.h"

#include "fakes/cluster/workloads/workload.h"
#include "model/autoscaler.h"
#include "model/game_server.h"
#include "model/node.h"
#include "model/service.h"
#include "scenarios/engine/webhook_failure.h"
#include "v1alpha1/converters.h"

namespace scrim::scenarios {
namespace {

constexpr std::size_t kMaxGroupsShown = 3;

/// Empty if the container is as it should be, or only waits for its turn.
std::string DescribeContainerProblem(const Json& status, bool is_init) {
  const std::string name =
      fmt::format("{}container {}", is_init ? "init " : "", status["name"].text());
  const Json& waiting = status["state"]["waiting"];
  const std::string& reason = waiting["reason"].text();
  const Json& exit_code =
      status[waiting.is_null() ? "state" : "lastState"]["terminated"]["exitCode"];
  if (exit_code.number_or(0) != 0)
    return fmt::format("{} exited with code {}{}", name, Dump(exit_code),
                       reason.empty() ? "" : ": " + reason);
  if (waiting.is_null() || (reason == "PodInitializing" && !waiting.contains("message"))) return "";
  // Other messages may come from a registry or from the container, and so hold a secret.
  const bool only_names = reason == "CreateContainerConfigError" ||
                          waiting["message"].text().starts_with("MountVolume");
  return fmt::format(
      "{} waits with {}: {}", name, reason,
      only_names ? waiting["message"].text() : "image " + Quote(status["image"].text()));
}

std::string DescribeFirstContainerProblem(const Json& pod_status) {
  for (const bool is_init : {true, false}) {
    for (const Json& container :
         pod_status[is_init ? "initContainerStatuses" : "containerStatuses"].elements()) {
      std::string problem = DescribeContainerProblem(container, is_init);
      if (!problem.empty()) return problem;
    }
  }
  return "";
}

/// For a Fleet, a GameServerSet or a workload.
bool LacksReplicas(const Json& object) {
  const auto count = [&object](const char* key) { return object["status"][key].number_or(0); };
  if (object["kind"] == "Job") return !object["status"].contains("completionTime");
  if (object["kind"] == "DaemonSet") return count("numberReady") < count("desiredNumberScheduled");
  const int wanted = object["spec"]["replicas"].number_or(1);
  return count("readyReplicas") + count("allocatedReplicas") + count("reservedReplicas") <
         std::max(wanted, count("replicas"));
}

/// The labels that the servers and Pods of a Fleet or workload are sure to have.
StringMap LabelsOfChildren(const Json& maker) {
  const Json& child = maker["spec"]["template"];
  StringMap labels = kube::LabelsOf(child);
  labels.merge(kube::LabelsOf(child["spec"]["template"]));
  const std::string name = kube::KeyOf(maker).name;
  if (maker["kind"] == "Job") labels["job-name"] = name;
  if (maker["kind"] == "Fleet")
    labels.insert({{model::kFleetLabel, name}, {model::kRoleLabel, model::kGameServerRole}});
  return labels;
}

class CauseFinder {
 public:
  CauseFinder(World& world, const RecentChanges& recent) : world_(world), recent_(recent) {}

  void Follow(ObjectId subject) {
    if (const apiserver::VersionConverter* converter = v1alpha1::ConverterFor(subject.resource))
      subject.resource = converter->stored();
    const auto& [resource, key, labels] = subject;
    if (key.name.empty()) FollowMakersOf(resource, key.ns, labels);
    if (!key.name.empty() || causes_.concerned.empty()) causes_.concerned.push_back(subject);
    if (key.name.empty()) return;
    if (resource.Is(model::kGameServers)) causes_.concerned.push_back({kube::kPods, key});
    const std::vector<Json> found = Read(resource, key);
    if (found.empty()) return;
    const Json& object = found[0];
    if (resource.Is(model::kGameServers)) return AddServers(found);
    if (resource.Is(kube::kPods)) return AddPods(found);
    const std::size_t lines_before = causes_.lines.size();
    if (resource.Is(model::kAutoscalers)) {
      Follow({model::kFleets, {key.ns, object["spec"]["fleetName"].text()}});
    } else if (resource.Is(model::kFleets) || resource.Is(model::kGameServerSets)) {
      const char* label = resource.Is(model::kFleets) ? model::kFleetLabel : model::kSetLabel;
      AddServers(Select(model::kGameServers, key.ns, kube::Selector::Of({{label, key.name}})));
      if (LacksReplicas(object))
        AddLastFailedContainer(key.ns, kube::Selector::Of({{label, key.name}}));
      AddAutoscalersThatCannotAct(key.ns, key.name);
    } else if (fakes::IsSimulatedWorkload(resource)) {
      const kube::Selector selector = resource.Is(kube::kJobs)
                                          ? kube::Selector::Of({{"job-name", key.name}})
                                          : DecodeOrDefault(object, fakes::ReadWorkload).selector;
      AddPods(Select(kube::kPods, key.ns, selector));
    } else if (resource.Is(kube::kServices)) {
      AddPodsOfService(object);
    }
    if (causes_.lines.size() == lines_before || fakes::IsSimulatedWorkload(resource))
      AddWarningOf(subject, object);
  }

  /// Those of the Fleet with this name, and those whose Fleet does not exist.
  void AddAutoscalersThatCannotAct(const std::string& ns, const std::string& fleet) {
    for (const Json& object : Read(model::kAutoscalers, {.ns = ns})) {
      const auto scaler = TryDecode(object, model::ReadAutoscaler);
      if (scaler == nullptr || !scaler->status) continue;
      const kube::Key& key = scaler->meta.key;
      const std::string failure = DescribeWebhookFailure(world_, *scaler);
      if (!failure.empty() && (fleet.empty() || scaler->fleet == fleet) &&
          explained_autoscalers_.insert(key).second)
        causes_.lines.push_back(
            fmt::format("{}: {}", DescribeObject(model::kAutoscalers, key), failure));
      if (!failure.empty() || scaler->status->able_to_scale ||
          !explained_autoscalers_.insert(key).second)
        continue;
      if (Read(model::kFleets, {key.ns, scaler->fleet}).empty()) {
        causes_.lines.push_back(fmt::format("{} names the Fleet {}, which does not exist",
                                            DescribeObject(model::kAutoscalers, key),
                                            Quote(scaler->fleet)));
      } else if (scaler->fleet == fleet) {
        AddWarningOf({model::kAutoscalers, key}, object);
      }
    }
  }

  FailureCauses Take() { return std::move(causes_); }

 private:
  using Groups = std::map<std::string, std::vector<Json>>;

  std::vector<Json> Read(const kube::Resource& resource, const kube::Key& key) {
    return world_.Read(resource, key).value_or(std::vector<Json>());
  }

  std::vector<Json> Select(const kube::Resource& resource, const std::string& ns,
                           const kube::Selector& selector) {
    std::vector<Json> objects = Read(resource, {.ns = ns});
    std::erase_if(objects,
                  [&](const Json& object) { return !selector.Matches(kube::LabelsOf(object)); });
    return objects;
  }

  /// Only those that have a problem count as concerned.
  void FollowMakersOf(const kube::Resource& resource, const std::string& ns,
                      const kube::Selector& selector) {
    std::vector<kube::Resource> makers;
    if (resource.Is(kube::kPods))
      makers = {kube::kDeployments, kube::kStatefulSets, kube::kDaemonSets, kube::kJobs};
    if (resource.Is(kube::kPods) || resource.Is(model::kGameServers))
      makers.push_back(model::kFleets);
    for (const kube::Resource& maker : makers) {
      for (const Json& object : Read(maker, {.ns = ns})) {
        const std::size_t lines = causes_.lines.size();
        const std::size_t concerned = causes_.concerned.size();
        if (lines >= 2 * kMaxGroupsShown) return;
        if (!LacksReplicas(object) || !selector.Matches(LabelsOfChildren(object))) continue;
        Follow({maker, kube::KeyOf(object)});
        if (causes_.lines.size() == lines) causes_.concerned.resize(concerned);
      }
    }
  }

  /// The Pod of a failed server is soon deleted, so only the recent writes show how it ended.
  void AddLastFailedContainer(const std::string& ns, const kube::Selector& of_servers) {
    std::set<kube::Key> failed;
    for (const Json& server : recent_.VersionsOf(model::kGameServers)) {
      if (server["status"]["state"] == "Unhealthy" && kube::KeyOf(server).ns == ns &&
          of_servers.Matches(kube::LabelsOf(server)))
        failed.insert(kube::KeyOf(server));
    }
    for (const Json& pod : recent_.VersionsOf(kube::kPods)) {
      if (!failed.contains(kube::KeyOf(pod)) || kube::IsDeleting(pod)) continue;
      const std::string problem = DescribeFirstContainerProblem(pod["status"]);
      if (problem.empty()) continue;
      causes_.concerned.push_back({kube::kPods, kube::KeyOf(pod)});
      return causes_.lines.push_back(
          fmt::format("in the last Pod that failed, {}, {}", kube::KeyOf(pod).name, problem));
    }
  }

  void AddPodsOfService(const Json& service) {
    const StringMap labels = DecodeOrDefault(service, model::ReadService).selector;
    if (labels.empty()) return;
    const std::string ns = kube::KeyOf(service).ns;
    const kube::Selector selector = kube::Selector::Of(labels);
    const std::vector<Json> pods = Select(kube::kPods, ns, selector);
    if (!pods.empty()) return AddPods(pods);
    causes_.lines.push_back(fmt::format("no Pod has the labels that {} selects: {}",
                                        DescribeObject(kube::kServices, kube::KeyOf(service)),
                                        Dump(labels)));
    for (const kube::Resource& maker :
         {kube::kDeployments, kube::kStatefulSets, kube::kDaemonSets}) {
      for (const Json& object : Read(maker, {.ns = ns})) {
        if (selector.Matches(kube::LabelsOf(object["spec"]["template"])))
          Follow({maker, kube::KeyOf(object)});
      }
    }
  }

  /// The failure that its status shows, or else its latest Warning Event.
  void AddWarningOf(const ObjectId& subject, const Json& object) {
    const std::string name = DescribeObject(subject.resource, subject.key);
    for (const Json& condition : object["status"]["conditions"].elements()) {
      if ((condition["type"] != "ReplicaFailure" && condition["type"] != "RolloutHeld" &&
           condition["type"] != "Failed") ||
          condition["status"] != "True")
        continue;
      const std::string& message = condition["message"].text();
      return causes_.lines.push_back(fmt::format("{} has {}{}{}", name, condition["reason"].text(),
                                                 message.empty() ? "" : ": ", message));
    }
    if (subject.resource.Is(kube::kDeployments) || subject.resource.Is(model::kFleets)) return;
    Json latest;
    for (const Json& event : Read(kube::kEvents, {.ns = subject.key.ns})) {
      if (event["type"] == "Warning" && event["involvedObject"]["uid"] == kube::UidOf(object) &&
          !kube::IsNewer(kube::VersionOf(latest), kube::VersionOf(event)))
        latest = event;
    }
    if (latest != nullptr)
      causes_.lines.push_back(fmt::format("{} had {}: {}", name, StringAt(latest, {"reason"}),
                                          StringAt(latest, {"message"})));
  }

  /// Adds a line for each of the largest groups, and returns their objects.
  std::vector<Json> AddGroups(const kube::Resource& resource, const Groups& groups) {
    std::vector<const Groups::value_type*> largest;
    for (const auto& group : groups) largest.push_back(&group);
    std::ranges::stable_sort(largest, std::greater(),
                             [](const auto* group) { return group->second.size(); });
    largest.resize(std::min(largest.size(), kMaxGroupsShown));
    std::vector<Json> shown;
    for (const auto* group : largest) {
      const auto& [problem, objects] = *group;
      const kube::Key example = kube::KeyOf(objects[0]);
      causes_.concerned.push_back({resource, example});
      causes_.lines.push_back(
          objects.size() == 1
              ? fmt::format("{} is {}", DescribeObject(resource, example), problem)
              : fmt::format("{} are {} (such as {})", Pluralize(objects.size(), resource.kind),
                            problem, example.name));
      shown.insert(shown.end(), objects.begin(), objects.end());
    }
    return shown;
  }

  void AddServers(const std::vector<Json>& servers) {
    Groups groups;
    for (const Json& server : servers) {
      const std::string& state = server["status"]["state"].text();
      const std::string& why =
          server["metadata"]["annotations"][model::kEndReasonAnnotation].text();
      if (why == model::kScaledDownReason && servers.size() > 1) continue;
      const std::string& node = server["status"]["nodeName"].text();
      if (!why.empty()) {
        groups[fmt::format("{}: {}", state, why)].push_back(server);
      } else if (IsNodeDown(node)) {
        groups[fmt::format("on {}, which is NotReady", node)].push_back(server);
      } else if (state != "Ready" && state != "Allocated" && state != "Reserved") {
        groups[state].push_back(server);
      }
    }
    std::vector<Json> pods;
    for (const Json& server : AddGroups(model::kGameServers, groups)) {
      for (const Json& pod : Read(kube::kPods, kube::KeyOf(server))) pods.push_back(pod);
    }
    AddPods(pods, /*of_games=*/true);
  }

  void AddPods(const std::vector<Json>& pods, bool of_games = false) {
    Groups groups;
    for (const Json& pod : pods) {
      std::string problem = DescribePodProblem(pod);
      if (problem.empty() && of_games && IsScheduledServer(kube::KeyOf(pod)))
        problem = "Running, but the game has not called Ready";
      if (!problem.empty()) groups[problem].push_back(pod);
    }
    AddGroups(kube::kPods, groups);
  }

  bool IsScheduledServer(const kube::Key& key) {
    const std::vector<Json> found = Read(model::kGameServers, key);
    return !found.empty() && found[0]["status"]["state"] == "Scheduled";
  }

  bool IsNodeDown(const std::string& name) {
    if (name.empty()) return false;
    const auto [known, is_new] = down_nodes_.try_emplace(name);
    if (!is_new) return known->second;
    const std::vector<Json> found = Read(kube::kNodes, {.name = name});
    known->second = !found.empty() && !DecodeOrDefault(found[0], model::ReadNode).ready;
    if (known->second) causes_.concerned.push_back({kube::kNodes, {.name = name}});
    return known->second;
  }

  /// Completes "the Pod is". Empty if it is ready or has succeeded.
  std::string DescribePodProblem(const Json& object) {
    const model::Pod& pod = DecodeOrDefault(object, model::ReadPod);
    const Json& status = object["status"];
    const std::string& phase = status["phase"].text();
    if (const std::string& why = fakes::DisruptionOf(status); !why.empty())
      return "terminating: " + why;
    if (IsNodeDown(pod.node)) return fmt::format("on {}, which is NotReady", pod.node);
    if (pod.ready || pod.meta.deleting || pod.phase == model::PodPhase::kSucceeded) return "";
    if (pod.node.empty()) {
      if (!object["spec"]["schedulingGates"].empty()) return phase + ": SchedulingGated";
      return phase + ": " +
             (pod.unschedulable_message.empty()
                  ? "the scheduler, which binds 50 Pods a second, is still at work"
                  : pod.unschedulable_message);
    }
    if (const std::string problem = DescribeFirstContainerProblem(status); !problem.empty())
      return fmt::format("{}: {}", phase, problem);
    if (pod.phase != model::PodPhase::kPending) return phase + ", but not ready";
    if (world_.kubelet().IsPulling(pod.node)) return phase + ": its node is still pulling an image";
    return phase +
           (status["initContainerStatuses"].empty() ? ": ContainerCreating" : ": PodInitializing");
  }

  World& world_;
  const RecentChanges& recent_;
  FailureCauses causes_;
  std::map<std::string, bool> down_nodes_;
  std::set<kube::Key> explained_autoscalers_;
};

}  // namespace

FailureCauses FindFailureCauses(World& world, const RecentChanges& recent,
                                const std::vector<ObjectId>& subjects) {
  CauseFinder finder(world, recent);
  for (const ObjectId& subject : subjects) finder.Follow(subject);
  return finder.Take();
}

Strings DescribeUnfilledWorkloads(World& world, const RecentChanges& recent) {
  CauseFinder finder(world, recent);
  finder.Follow({kube::kPods});
  finder.AddAutoscalersThatCannotAct("", "");
  return finder.Take().lines;
}

std::vector<ObjectId> ObjectsNamedIn(const std::string& message) {
  std::vector<ObjectId> named;
  const fakes::Kinds kinds;
  const Strings words = Split(message, ' ');
  for (std::size_t i = 1; i < words.size(); ++i) {
    const Strings parts = Split(words[i].substr(0, words[i].find_first_of(",:;'")), '/');
    const Result<const fakes::Kind*> kind = kinds.Named(words[i - 1]);
    if (parts.size() == 2 && kind) named.push_back({(*kind)->resource, {parts[0], parts[1]}});
  }
  return named;
}

std::string DescribeObject(const kube::Resource& resource, const kube::Key& key) {
  std::string text = Lowercase(resource.kind);
  if (!key.name.empty()) text += "/" + key.name;
  return key.ns.empty() || key.ns == "default" ? text : text + " in " + key.ns;
}

}  // namespace scrim::scenarios
