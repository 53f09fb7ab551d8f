#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class ClosedReferencesInvariant final : public Invariant {
 public:
  explicit ClosedReferencesInvariant(ExcuseCallback on_excuse_used)
      : on_excuse_used_(std::move(on_excuse_used)) {}

  std::string_view name() const override { return "closed-references"; }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (push.type == xds::ResourceType::kEndpoints) return {};
    std::set<std::string> missing = fakes::MissingClusters(proxy.config());
    std::set<std::string>& excused = excused_[proxy.name()];
    // The xDS server cannot keep serving a cluster that was deleted while the proxy was
    // disconnected. The proxy's old routes may name that cluster until they are replaced.
    const bool reconnects = push.type == xds::ResourceType::kClusters && push.first_on_stream;
    for (const std::string& cluster : missing) {
      if (!reconnects && !excused.contains(cluster)) {
        return Fail("after new {}, {} has a route to cluster {}, which is missing or warming",
                    xds::NameOf(push.type), proxy.name(), cluster);
      }
    }
    if (!missing.empty()) on_excuse_used_(Excuse::kClusterDeletedWhileDisconnected);
    excused = std::move(missing);
    return {};
  }

 private:
  ExcuseCallback on_excuse_used_;
  std::map<std::string, std::set<std::string>> excused_;  // By proxy.
};

}  // namespace

std::unique_ptr<Invariant> MakeClosedReferencesInvariant(ExcuseCallback on_excuse_used) {
  return std::make_unique<ClosedReferencesInvariant>(std::move(on_excuse_used));
}

}  // namespace scrim::scenarios
