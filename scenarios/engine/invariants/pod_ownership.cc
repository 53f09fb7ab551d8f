#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class OwnershipCheck final : public Invariant {
 public:
  explicit OwnershipCheck(const Scene& scene) : scene_(scene), store_(scene.store) {}

  std::string_view name() const override { return "pod-ownership"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kPods) && change.before == nullptr) return CheckNewPod(change);
    // A Pod that came and went while its server was still Creating was never anybody's match.
    if (change.Is(kube::kPods) && change.after == nullptr &&
        StateOf(store_.Find(model::kGameServers, change.key)) == "Creating")
      gone_while_creating_.insert(OwnerOf(change.before));
    if (change.Is(model::kGameServers) && change.after == nullptr) {
      if (const auto forgotten = gone_.Add(kube::UidOf(*change.before))) {
        had_pods_.erase(*forgotten);
        gone_while_creating_.erase(*forgotten);
      }
    }
    if (!change.Is(model::kGameServers) || !ByController(change) ||
        change.Keeps({"metadata", "finalizers"}))
      return {};
    const auto before = Typed(change.before, model::ReadGameServer);
    const auto after = Typed(change.after, model::ReadGameServer);
    const bool lets_go = before && before->finalizers != (after ? after->finalizers : Strings());
    if (!lets_go || !PodOf(store_, before->meta)) return {};
    return Fail("{} removed the finalizer of {} before its Pod had gone", change.user,
                change.key.ToString());
  }

 private:
  static std::string OwnerOf(const kube::ObjectPtr& pod) {
    return Typed(pod, model::ReadGamePod).value_or(model::GamePod()).owner_uid;
  }

  Result<void> CheckNewPod(const fakes::Change& change) {
    const std::string owner = OwnerOf(change.after);
    const bool first = had_pods_.insert(owner).second;
    if (!ByController(change)) return {};
    if (owner.empty())
      return Fail("{} made the Pod {} with no owner", change.user, change.key.ToString());
    // No precondition spans two objects, so the other leader's creation may be on its way while the
    // first Pod comes and goes. No address has been published by then.
    const bool starting = StateOf(store_.Find(model::kGameServers, change.key)) == "Starting";
    if (first ||
        scene_.Excuses(Excuse::kPodGoneWhileCreating, gone_while_creating_.erase(owner) > 0) ||
        scene_.Excuses(Excuse::kSecondLeader, scene_.two_may_lead() && starting))
      return {};
    return Fail("{} gave {} a second Pod", change.user, change.key.ToString());
  }

  Scene scene_;
  const fakes::ObjectStore& store_;
  std::set<std::string> gone_while_creating_;  // By their servers' uids, as is the next.
  std::set<std::string> had_pods_;
  fakes::Recent<std::string> gone_;
};

}  // namespace

std::unique_ptr<Invariant> PodOwnership(const Scene& scene) {
  return std::make_unique<OwnershipCheck>(scene);
}

}  // namespace scrim::scenarios
