#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class ReferenceCheck final : public Invariant {
 public:
  std::string_view name() const override { return "closed-references"; }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (push.type == xds::Type::kEndpoints) return {};
    std::set<std::string> missing = fakes::MissingClusters(proxy.config());
    std::set<std::string>& excused = excused_[proxy.name()];
    // A server cannot keep a cluster that was deleted while the proxy was away: it no longer has
    // it. Routes that the proxy brought along may name it until they are replaced.
    const bool reconnects = push.type == xds::Type::kClusters && push.first_on_stream;
    for (const std::string& cluster : missing) {
      if (!reconnects && !excused.contains(cluster)) {
        return Fail("after new {}, {} has a route to cluster {}, which is missing or warming",
                    xds::NameOf(push.type), proxy.name(), cluster);
      }
    }
    excused = std::move(missing);
    return {};
  }

 private:
  std::map<std::string, std::set<std::string>> excused_;  // By proxy.
};

}  // namespace

std::unique_ptr<Invariant> ClosedReferences() { return std::make_unique<ReferenceCheck>(); }

}  // namespace scrim::scenarios
