#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class ReferenceCheck final : public Invariant {
 public:
  explicit ReferenceCheck(NoteExcuse note_excuse) : note_excuse_(std::move(note_excuse)) {}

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
    if (!missing.empty()) note_excuse_(Excuse::kClusterDeletedWhileDisconnected);
    excused = std::move(missing);
    return {};
  }

 private:
  NoteExcuse note_excuse_;
  std::map<std::string, std::set<std::string>> excused_;  // By proxy.
};

}  // namespace

std::unique_ptr<Invariant> ClosedReferences(NoteExcuse note_excuse) {
  return std::make_unique<ReferenceCheck>(std::move(note_excuse));
}

}  // namespace scrim::scenarios
