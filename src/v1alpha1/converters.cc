#include "v1alpha1/converters.h"

#include "model/fleet.h"
#include "v1alpha1/kind_converter.h"

namespace scrim::v1alpha1 {
namespace {

/// `others`, plus the fields that v1 added to the GameServer spec at `path`.
Strings WithNewerSpecFields(std::string_view path, Strings others) {
  for (const char* field : {"sdkServer", "players", "counters", "lists", "eviction",
                            "immutableReplicas", "ports.*.range", "ports.*.container"})
    others.push_back(fmt::format("{}.{}", path, field));
  return others;
}

}  // namespace

const std::vector<const apiserver::VersionConverter*>& Converters() {
  static const KindConverter kGameServer(
      model::kGameServers,
      WithNewerSpecFields(
          "spec", {"status.addresses", "status.reservedUntil", "status.players", "status.counters",
                   "status.lists", "status.eviction", "status.immutableReplicas"}));
  static const KindConverter kFleet(
      model::kFleets, WithNewerSpecFields("spec.template.spec",
                                          {"spec.allocationOverflow", "spec.priorities",
                                           "status.players", "status.counters", "status.lists",
                                           "status.allocations", "status.conditions"}));
  static const std::vector<const apiserver::VersionConverter*> kAll{&kGameServer, &kFleet};
  return kAll;
}

const apiserver::VersionConverter* ConverterFor(const kube::Resource& served) {
  for (const apiserver::VersionConverter* converter : Converters()) {
    if (converter->served().Is(served)) return converter;
  }
  return nullptr;
}

}  // namespace scrim::v1alpha1
