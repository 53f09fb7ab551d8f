#include "fakes/cluster/node_faults.h"

#include <algorithm>

#include "kube/selector.h"
#include "model/agones_keys.h"
#include "model/node.h"

namespace scrim::fakes {
namespace {

const kube::Resource kBudgets{"policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget"};

std::vector<model::Pod> PodsOn(const Actor& actor, const std::string& node) {
  std::vector<model::Pod> pods;
  for (const auto& [key, pod] : actor.store().All(kube::kPods)) {
    if (StringAt(*pod, {"spec", "nodeName"}) == node)
      pods.push_back(Actor::Read(*pod, model::ReadPod));
  }
  return pods;
}

class Outage : Pinned {
 public:
  Outage(Env env, ApiServer& server, Kubelet& kubelet, std::string node)
      : actor_(env, server, "node-controller"), kubelet_(kubelet), node_(std::move(node)) {
    kubelet_.Stop(node_);
    notice_ = env.runtime.After(50s, [this] {
      for (const model::Pod& pod : PodsOn(actor_, node_)) {
        if (pod.ready) were_ready_.push_back(pod.meta.key);
      }
      SetReady(false);
    });
    evict_ = env.runtime.After(50s + 300s, [this] {
      for (const model::Pod& pod : PodsOn(actor_, node_)) actor_.Delete(kube::kPods, pod.meta.key);
    });
  }

  void End() {
    notice_ = {};
    evict_ = {};
    SetReady(true);
    kubelet_.Resume(node_);
  }

 private:
  void SetReady(bool ready) const {
    actor_.Patch(kube::kNodes, {.name = node_}, ReadyPatch(ready), "status");
    for (const kube::Key& pod : were_ready_)
      actor_.Patch(kube::kPods, pod, ReadyPatch(ready), "status");
  }

  Actor actor_;
  Kubelet& kubelet_;
  std::string node_;
  std::vector<kube::Key> were_ready_;
  Timer notice_;
  Timer evict_;
};

/// A number, or a percentage of `total` rounded up.
int CountOf(const Field& field, int total) {
  if (!field.json().is_string()) return field.Int();
  const std::string text = field.String();
  return static_cast<int>((ParseInt(text.substr(0, text.find('%'))).value_or(0) * total + 99) /
                          100);
}

class Drain : Pinned {
 public:
  Drain(Env env, ApiServer& server, std::string node)
      : env_(env), actor_(env, server, "drain"), node_(std::move(node)) {
    was_cordoned_ = actor_.Find(kube::kNodes, {.name = node_}, model::ReadNode)
                        .value_or(model::Node())
                        .unschedulable;
    Cordon(true);
    EvictLater();
  }

  void End() {
    timer_ = {};
    if (!was_cordoned_) Cordon(Json());
  }

 private:
  void Cordon(const Json& value) const {
    actor_.Patch(kube::kNodes, {.name = node_}, {{"spec", {{"unschedulable", value}}}});
  }

  void EvictLater() {
    timer_ = env_.runtime.After(250ms, [this] {
      bool waits = false;
      for (const model::Pod& pod : PodsOn(actor_, node_)) {
        if (!pod.meta.deleting && !Protected(pod)) actor_.Delete(kube::kPods, pod.meta.key);
        waits = true;
      }
      if (waits) EvictLater();
    });
  }

  bool Protected(const model::Pod& pod) const {
    // The budget that is installed with the controller.
    if (ValueOf(pod.labels, model::kSafeToEvictLabel) == "false" &&
        pod.phase == model::PodPhase::kRunning)
      return true;
    return pod.ready &&
           std::ranges::any_of(
               actor_.store().In(kBudgets, pod.meta.key.ns), [&](const kube::ObjectPtr& budget) {
                 return Decode(At(*budget, {"spec"}),
                               [&](const Field& spec) { return Forbids(spec, pod); })
                     .value_or(true);
               });
  }

  bool Forbids(const Field& budget, const model::Pod& leaving) const {
    const kube::Selector selector = kube::ReadSelector(budget["selector"]);
    if (!budget["selector"].present() || !selector.Matches(leaving.labels)) return false;
    int total = 0;
    int ready = 0;
    for (const kube::ObjectPtr& object : actor_.store().In(kube::kPods, leaving.meta.key.ns)) {
      const model::Pod pod = Actor::Read(*object, model::ReadPod);
      if (pod.meta.deleting || !selector.Matches(pod.labels)) continue;
      ++total;
      ready += pod.ready ? 1 : 0;
    }
    const Field most_down = budget["maxUnavailable"];
    return ready <= (most_down.present() ? total - CountOf(most_down, total)
                                         : CountOf(budget["minAvailable"], total));
  }

  Env env_;
  Actor actor_;
  std::string node_;
  bool was_cordoned_ = false;
  Timer timer_;
};

}  // namespace

Task TakeNodeDown(Env env, ApiServer& server, Kubelet& kubelet, const std::string& node) {
  return [outage = std::make_shared<Outage>(env, server, kubelet, node)] { outage->End(); };
}

Task DrainNode(Env env, ApiServer& server, const std::string& node) {
  return [drain = std::make_shared<Drain>(env, server, node)] { drain->End(); };
}

}  // namespace scrim::fakes
