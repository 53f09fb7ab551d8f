#include "model/fleet.h"
#include "scenarios/simulation/invariants/allocation_selectors.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// A Fleet's status may take this long to reflect a change to its servers or their nodes.
constexpr Duration kStatusLag = 3s;

std::size_t AnnotationBytesIn(const Json& object) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : At(object, {"metadata", "annotations"}).members())
    bytes += key.size() + value.text().size();
  return bytes;
}

class HonestRefusalInvariant final : public Invariant {
 public:
  explicit HonestRefusalInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "honest-refusal"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(model::kGameServers) || change.Is(kube::kNodes))
      last_change_ = context_.clock.Now();
    return {};
  }

  Result<void> AfterAllocation(const AnsweredAllocation& allocation) override {
    // Invalid usually means a malformed request, but this error comes from the write to one server.
    const bool too_large = kube::Failed(allocation.reply, kube::Status::kInvalid) &&
                           allocation.reply.error().message.find("256 KiB") != std::string::npos;
    if (allocation.state() != "UnAllocated" && !too_large) return {};
    if (const Json available = FindAvailableServer(allocation); available != nullptr) {
      if (context_.UseExcuseIf(Excuse::kWatchesLag, context_.caches_may_lag())) return {};
      return Fail("a request got {} while {} was free", too_large ? "an error" : "UnAllocated",
                  kube::KeyOf(available).ToString());
    }
    if (too_large || context_.clock.Now() < last_change_ + kStatusLag) return {};
    for (const Json& fleet : context_.store.In(model::kFleets, allocation.ns)) {
      if (StatusCountsMatchingServer(fleet, allocation) &&
          !context_.UseExcuseIf(Excuse::kControllerDisturbed, context_.leader_may_be_blocked()))
        return Fail("a request got UnAllocated while the status of fleet {} counts a Ready server",
                    kube::KeyOf(fleet).ToString());
    }
    return {};
  }

 private:
  static bool IsNewerThan(const Json& object, const AnsweredAllocation& allocation) {
    return kube::IsNewer(kube::VersionOf(object), std::to_string(allocation.sent_at_revision));
  }

  /// A server that has been available to the request ever since the request was sent.
  Json FindAvailableServer(const AnsweredAllocation& allocation) const {
    constexpr std::size_t kScrimAnnotationBytes = 2 << 10;
    for (const Json& server : context_.store.In(model::kGameServers, allocation.ns)) {
      if (!MatchesAnySelector(allocation.spec(), server) || IsNewerThan(server, allocation))
        continue;
      // No player could reach a server without an address, and `one-grant` refuses such a reply.
      if (StateOf(server) == "Allocated" && StringAt(server, {"status", "address"}).empty())
        continue;
      const std::size_t bytes = AnnotationBytesIn(server) + AnnotationBytesIn(allocation.spec());
      if (context_.UseExcuseIf(Excuse::kServerTooLarge,
                               bytes + kScrimAnnotationBytes > model::kMaxAnnotationBytes))
        continue;
      const Json node =
          context_.store.Find(kube::kNodes, {.name = StringAt(server, {"status", "nodeName"})});
      if (node == nullptr ||
          (!IsNewerThan(node, allocation) && TryDecode(node, model::ReadNode)->ready))
        return server;
    }
    return nullptr;
  }

  /// Whether the status counts more Ready servers than the Fleet has that do not match the request.
  bool StatusCountsMatchingServer(const Json& fleet, const AnsweredAllocation& allocation) const {
    if (kube::IsDeleting(fleet)) return false;
    std::int64_t matching = 0;
    std::int64_t not_matching = 0;
    for (const Json& server : context_.store.In(model::kGameServers, allocation.ns)) {
      if (StateOf(server) != "Ready" ||
          StringAt(server, {"metadata", "labels", model::kFleetLabel}) != kube::KeyOf(fleet).name)
        continue;
      if (MatchesAnySelector(allocation.spec(), server)) {
        ++matching;
      } else {
        ++not_matching;
      }
    }
    return matching > 0 && IntegerAt(fleet, {"status", "readyReplicas"}) > not_matching;
  }

  InvariantContext context_;
  Time last_change_;
};

}  // namespace

std::unique_ptr<Invariant> MakeHonestRefusalInvariant(const InvariantContext& context) {
  return std::make_unique<HonestRefusalInvariant>(context);
}

}  // namespace scrim::scenarios
