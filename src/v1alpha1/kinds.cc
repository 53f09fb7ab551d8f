#include "v1alpha1/kinds.h"

#include "model/fleet.h"
#include "v1alpha1/older_version.h"

namespace scrim::v1alpha1 {
namespace {

/// `others`, and what v1 added to a GameServer's spec, which stands at `path`.
Strings WithNewerSpec(std::string_view path, Strings others) {
  for (const char* field : {"sdkServer", "players", "counters", "lists", "eviction",
                            "immutableReplicas", "ports.*.range", "ports.*.container"})
    others.push_back(fmt::format("{}.{}", path, field));
  return others;
}

}  // namespace

const std::vector<const apiserver::Converter*>& Converters() {
  static const OlderVersion kGameServer(
      model::kGameServers,
      WithNewerSpec(
          "spec", {"status.addresses", "status.reservedUntil", "status.players", "status.counters",
                   "status.lists", "status.eviction", "status.immutableReplicas"}));
  static const OlderVersion kFleet(
      model::kFleets,
      WithNewerSpec("spec.template.spec", {"spec.allocationOverflow", "spec.priorities",
                                           "status.players", "status.counters", "status.lists",
                                           "status.allocations", "status.conditions"}));
  static const std::vector<const apiserver::Converter*> kAll{&kGameServer, &kFleet};
  return kAll;
}

const apiserver::Converter* ConverterFor(const kube::Resource& shown) {
  for (const apiserver::Converter* converter : Converters()) {
    if (converter->shown().Is(shown)) return converter;
  }
  return nullptr;
}

}  // namespace scrim::v1alpha1
