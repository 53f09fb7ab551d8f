#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class RefusalCheck final : public Invariant {
 public:
  explicit RefusalCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "honest-refusal"; }

  Result<void> AfterAllocation(const Allocation& allocation) override {
    if (StringAt(allocation.reply, {"status", "state"}) != "UnAllocated" || scene_.caches_may_lag())
      return {};
    const allocation::Order& order = allocation.order;
    for (const kube::ObjectPtr& object : scene_.store.In(model::kGameServers, order.ns)) {
      const bool wanted =
          StateOf(object) == "Ready" || (StateOf(object) == "Allocated" && order.TakesAllocated());
      if (!wanted || IsNewerThan(object, allocation)) continue;
      const auto server = Typed(object, model::ReadGameServer);
      if (!server || !order.Matches(*server)) continue;
      const kube::ObjectPtr node = scene_.store.Find(kube::kNodes, {.name = server->status.node});
      if (node == nullptr ||
          (!IsNewerThan(node, allocation) && Typed(node, model::ReadNode)->ready))
        return Fail("a request got UnAllocated while {} was free", server->meta.key.ToString());
    }
    return {};
  }

 private:
  static bool IsNewerThan(const kube::ObjectPtr& object, const Allocation& allocation) {
    return kube::IsNewer(kube::VersionOf(*object), std::to_string(allocation.sent_at_revision));
  }

  Scene scene_;
};

}  // namespace

std::unique_ptr<Invariant> HonestRefusal(const Scene& scene) {
  return std::make_unique<RefusalCheck>(scene);
}

}  // namespace scrim::scenarios
