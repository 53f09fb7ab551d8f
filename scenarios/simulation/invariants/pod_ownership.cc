#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class PodOwnershipInvariant final : public Invariant {
 public:
  explicit PodOwnershipInvariant(const InvariantContext& context)
      : context_(context), store_(context.store) {}

  std::string_view name() const override { return "pod-ownership"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(kube::kPods) && change.before == nullptr) return CheckNewPod(change);
    // A Pod that was deleted while its server was still Creating never hosted a match.
    if (change.Is(kube::kPods) && change.after == nullptr &&
        StateOf(store_.Find(model::kGameServers, change.key)) == "Creating")
      pod_deleted_while_creating_.insert(OwnerUidOf(change.before));
    if (change.Is(model::kGameServers) && change.after == nullptr) {
      if (const auto forgotten = deleted_server_uids_.Add(kube::UidOf(change.before))) {
        servers_that_had_a_pod_.erase(*forgotten);
        pod_deleted_while_creating_.erase(*forgotten);
      }
    }
    if (!change.Is(model::kGameServers) || !IsControllerWrite(change) ||
        change.Keeps({"metadata", "finalizers"}))
      return {};
    const auto before = TryDecode(change.before, model::ReadGameServer);
    const auto after = TryDecode(change.after, model::ReadGameServer);
    const bool removes_finalizer =
        before && before->finalizers != (after ? after->finalizers : Strings());
    if (!removes_finalizer || !PodOf(store_, before->meta)) return {};
    return Fail("{} removed the finalizer of {} before its Pod had gone", change.user,
                change.key.ToString());
  }

 private:
  static std::string OwnerUidOf(const Json& pod) {
    return DecodeOrDefault(pod, model::ReadGamePod).owner_uid;
  }

  Result<void> CheckNewPod(const fakes::StoreChange& change) {
    const std::string owner = OwnerUidOf(change.after);
    const bool is_first_pod = servers_that_had_a_pod_.insert(owner).second;
    if (!IsControllerWrite(change)) return {};
    if (owner.empty())
      return Fail("{} made the Pod {} with no owner", change.user, change.key.ToString());
    // A precondition covers only one object, so a second leader's create may be in flight while the
    // first Pod is created and deleted. The server has published no address by then.
    const bool starting = StateOf(store_.Find(model::kGameServers, change.key)) == "Starting";
    if (is_first_pod) return {};
    const bool first_pod_deleted_early = pod_deleted_while_creating_.erase(owner) > 0;
    if (context_.UseExcuseIf(Excuse::kPodGoneWhileCreating, first_pod_deleted_early) ||
        context_.UseExcuseIf(Excuse::kSecondLeader, context_.may_have_two_leaders() && starting))
      return {};
    return Fail("{} gave {} a second Pod", change.user, change.key.ToString());
  }

  InvariantContext context_;
  const fakes::ObjectStore& store_;
  std::set<std::string> pod_deleted_while_creating_;  // Both sets hold servers' uids.
  std::set<std::string> servers_that_had_a_pod_;
  fakes::RecentSet<std::string> deleted_server_uids_;
};

}  // namespace

std::unique_ptr<Invariant> MakePodOwnershipInvariant(const InvariantContext& context) {
  return std::make_unique<PodOwnershipInvariant>(context);
}

}  // namespace scrim::scenarios
