#include "gateway/backend.h"
#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class WriteCheck final : public Invariant {
 public:
  std::string_view name() const override { return "modest-writes"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (!change.user.starts_with("controller/") || change.Is(kube::kLeases) ||
        change.Is(kube::kEvents))
      return {};
    const std::string& role = StringAt(change.object(), {"metadata", "labels", model::kRoleLabel});
    if (change.kind->resource.group.ends_with(model::kGameServers.group) ||
        (change.Is(kube::kPods) && role == model::kGameServerRole))
      return {};
    if (change.Is(kube::kServices) && change.before != nullptr && change.after != nullptr) {
      // What the Service would be had it only gained the annotation; `emplace` replaces nothing.
      Json allowed = *change.before;
      allowed["metadata"]["resourceVersion"] = kube::VersionOf(*change.after);
      allowed["metadata"]["annotations"].emplace(
          gateway::kReadyTimeAnnotation,
          At(*change.after, {"metadata", "annotations", gateway::kReadyTimeAnnotation}));
      if (allowed == *change.after) return {};
    }
    return Fail("{} did more to {} {} than add a ready time", change.user,
                change.kind->resource.kind, change.key.ToString());
  }
};

}  // namespace

std::unique_ptr<Invariant> ModestWrites() { return std::make_unique<WriteCheck>(); }

}  // namespace scrim::scenarios
