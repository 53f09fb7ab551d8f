#include "gateway/backend.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class ModestWritesInvariant final : public Invariant {
 public:
  std::string_view name() const override { return "modest-writes"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (!IsControllerWrite(change) || change.Is(kube::kLeases) || change.Is(kube::kEvents))
      return {};
    const std::string& role = StringAt(change.object(), {"metadata", "labels", model::kRoleLabel});
    const bool is_game_object = change.kind->resource.group.ends_with(model::kGameServers.group) ||
                                (change.Is(kube::kPods) && role == model::kGameServerRole);
    if (is_game_object && !IsGatewayWrite(change)) return {};
    if (change.Is(kube::kServices) && change.before != nullptr && change.after != nullptr) {
      // What the Service would be had it only gained the annotation.
      Json allowed = change.before;
      allowed["metadata"]["resourceVersion"] = kube::VersionOf(change.after);
      allowed["metadata"]["annotations"].SetIfMissing(
          gateway::kReadyTimeAnnotation,
          At(change.after, {"metadata", "annotations", gateway::kReadyTimeAnnotation}));
      if (allowed == change.after) return {};
    }
    return Fail("{} did more to {} {} than add a ready time", change.user,
                change.kind->resource.kind, change.key.ToString());
  }
};

}  // namespace

std::unique_ptr<Invariant> MakeModestWritesInvariant() {
  return std::make_unique<ModestWritesInvariant>();
}

}  // namespace scrim::scenarios
