#include "model/fleet.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class NothingStuckInvariant final : public Invariant {
 public:
  explicit NothingStuckInvariant(const InvariantContext& context)
      : context_(context), store_(context.store) {}

  std::string_view name() const override { return "nothing-stuck"; }

  Result<void> CheckSteadyState() override {
    for (const auto& [key, object] : store_.All(model::kGameServers)) {
      const auto server = TryDecode(object, model::ReadGameServer);
      const char* reason = server ? WhyStuck(*server) : nullptr;
      if (reason != nullptr &&
          !context_.UseExcuseIf(Excuse::kServersKeepEnding, IsRecentReplacement(*server)))
        return Fail("gameserver {} is {}{}", key.ToString(), NameOf(server->status.state), reason);
    }
    for (const auto& [key, object] : store_.All(kube::kPods)) {
      const std::string owner = DecodeOrDefault(object, model::ReadGamePod).owner_uid;
      if (deleted_server_uids_.Has(owner) && !kube::IsDeleting(object))
        return Fail("pod {} outlives its GameServer", key.ToString());
    }
    for (const kube::Resource& resource :
         {model::kFleets, model::kGameServerSets, kube::kNamespaces}) {
      for (const auto& [key, object] : store_.All(resource)) {
        if (kube::IsDeleting(object) &&
            !context_.UseExcuseIf(Excuse::kForeignFinalizer, IsBlockedByForeignFinalizer(object)))
          return Fail("{} {} is still being deleted", Lowercase(resource.kind), key.ToString());
      }
    }
    return {};
  }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(model::kGameServers) && change.after == nullptr)
      deleted_server_uids_.Add(kube::UidOf(change.before));
    with_foreign_finalizer_.erase(kube::UidOf(change.object()));
    if (change.after == nullptr) return {};
    for (const Json& name : At(change.after, {"metadata", "finalizers"}).elements()) {
      if (name != "orphan" && name != "foregroundDeletion" &&
          !name.text().starts_with("agones.dev"))
        with_foreign_finalizer_[kube::UidOf(change.after)] = change.after;
    }
    return {};
  }

  void OnStepsFinished() override { steps_finished_at_ = context_.clock.Now(); }

 private:
  /// If servers keep ending, one is always starting or terminating. It is stuck only if that lasts.
  bool IsRecentReplacement(const model::GameServer& server) const {
    const Time since = server.deleted.value_or(server.created.value_or(Time()));
    return !server.set_uid.empty() && since > steps_finished_at_ + 3min &&
           context_.clock.Now() < since + 2min;
  }

  /// Whether a foreign finalizer is on the object, on something in it, or on something that it
  /// owns.
  bool IsBlockedByForeignFinalizer(const Json& object) const {
    const bool is_namespace = StringAt(object, {"kind"}) == "Namespace";
    return std::ranges::any_of(with_foreign_finalizer_, [&](const auto& entry) {
      return (is_namespace && kube::KeyOf(entry.second).ns == kube::KeyOf(object).name) ||
             BelongsTo(entry.second, kube::UidOf(object), 4);
    });
  }

  bool BelongsTo(const Json& object, const std::string& uid, int depth) const {
    if (kube::UidOf(object) == uid) return true;
    for (const kube::Owner& owner : kube::OwnersOf(object)) {
      for (const kube::Resource& resource :
           {model::kGameServers, model::kGameServerSets, model::kFleets}) {
        const Json found = store_.Find(resource, {kube::KeyOf(object).ns, owner.name});
        if (depth > 0 && found != nullptr && kube::UidOf(found) == owner.uid &&
            BelongsTo(found, uid, depth - 1))
          return true;
      }
    }
    return false;
  }

  /// Null if the server may stay as it is.
  const char* WhyStuck(const model::GameServer& server) const {
    using model::GameServerState;
    const GameServerState state = server.status.state;
    const auto pod = PodOf(store_, server.meta);
    if (server.meta.deleting) {
      const bool has_agones_finalizer = std::ranges::any_of(
          server.finalizers,
          [](const std::string& name) { return name.starts_with("agones.dev"); });
      if (!has_agones_finalizer ||
          context_.UseExcuseIf(Excuse::kForeignFinalizer,
                               pod && with_foreign_finalizer_.contains(pod->meta.uid)))
        return nullptr;
      return " and still being deleted";
    }
    if (state == GameServerState::kShutdown || state <= GameServerState::kCreating)
      return " for good";
    if (IsFinal(state) || server.DevAddress()) return nullptr;
    if (!pod || pod->evicted || model::IsFinished(pod->phase)) return ", though its Pod has ended";
    const auto node = TryDecode(store_.Find(kube::kNodes, {.name = pod->node}), model::ReadNode);
    const bool can_progress = node && node->PublicAddress() && pod->game.running;
    return can_progress &&
                   (state == GameServerState::kStarting || state == GameServerState::kRequestReady)
               ? ", though its Pod runs"
               : nullptr;
  }

  InvariantContext context_;
  const fakes::ObjectStore& store_;
  Time steps_finished_at_;
  fakes::RecentSet<std::string> deleted_server_uids_;
  /// By uid. Nothing in the simulation removes these objects' finalizers.
  std::map<std::string, Json> with_foreign_finalizer_;
};

}  // namespace

std::unique_ptr<Invariant> MakeNothingStuckInvariant(const InvariantContext& context) {
  return std::make_unique<NothingStuckInvariant>(context);
}

}  // namespace scrim::scenarios
