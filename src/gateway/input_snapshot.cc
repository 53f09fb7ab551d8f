#include "gateway/input_snapshot.h"

#include "gateway/translator.h"

namespace scrim::gateway {
namespace {

/// Returns the object's key if it replaced an earlier object.
template <typename T>
std::optional<kube::Key> InsertOrReplace(std::map<kube::Key, T>& objects, T object,
                                         const std::string& default_namespace) {
  if (object.meta.key.ns.empty()) object.meta.key.ns = default_namespace;
  const kube::Key key = object.meta.key;
  if (objects.insert_or_assign(key, std::move(object)).second) return std::nullopt;
  return key;
}

}  // namespace

void InputSnapshot::Add(const Field& object, const std::string& default_namespace) {
  const auto is = [api_version = object["apiVersion"].String(),
                   kind = object["kind"].String()](const kube::Resource& resource) {
    return kind == resource.kind && api_version == resource.ApiVersion();
  };
  if (is(kube::kServices)) {
    if (const auto key = InsertOrReplace(services_, model::ReadService(object), default_namespace))
      duplicate_services_.insert(*key);
  } else if (is(kube::kEndpoints)) {
    InsertOrReplace(endpoints_, model::ReadEndpoints(object), default_namespace);
  } else if (is(kube::kEndpointSlices)) {
    model::Endpoints slice = model::ReadEndpointSlice(object);
    // Slices without a name, which the API server would generate, are all distinct.
    if (slice.meta.key.name.empty()) slice.meta.key.name = fmt::format("#{}", slices_.size());
    InsertOrReplace(slices_, std::move(slice), default_namespace);
  } else if (is(model::kGameServers)) {
    if (object["metadata"]["annotations"][model::kGatewayPortAnnotation].present())
      InsertOrReplace(game_servers_, model::ReadGameServer(object), default_namespace);
  } else if (is(kube::kNodes)) {
    node_labels_[object["metadata"]["name"].String()] = object["metadata"]["labels"].Map();
  }
}

std::map<kube::Key, ServicePlan> InputSnapshot::PlanAll(const GatewaySettings& settings,
                                                        bool fall_back_to_endpoints) const {
  std::map<kube::Key, std::vector<const model::Endpoints*>> by_service;
  const bool slices = settings.UsesSlices();
  if (slices) {
    for (const auto& [key, slice] : slices_) by_service[slice.ServiceKey()].push_back(&slice);
  }
  if (!slices || fall_back_to_endpoints) {
    for (const auto& [key, endpoints] : endpoints_) by_service.try_emplace(key, 1, &endpoints);
  }
  const auto node_labels = [this](const std::string& node) {
    const auto found = node_labels_.find(node);
    return found == node_labels_.end() ? nullptr : &found->second;
  };
  std::map<kube::Key, ServicePlan> plans;
  for (const auto& [key, service] : services_) {
    if (!settings.Watches(key.ns)) continue;
    const bool taken =
        settings.Watches(kMasterNamespace) && services_.contains({kMasterNamespace, key.name});
    plans[key] = PlanService(service, {by_service[key], node_labels, taken}, settings);
  }
  for (const auto& [key, server] : game_servers_) {
    if (auto plan = PlanGameServer(server, settings)) plans[PlanKeyOf(server)] = std::move(*plan);
  }
  return plans;
}

xds::ResourceUpdate TranslateAll(const std::map<kube::Key, ServicePlan>& plans,
                                 const GatewaySettings& settings) {
  Translator translator(settings);
  for (const auto& [key, plan] : plans) translator.Set(key, plan);
  return translator.TakeUpdate();
}

}  // namespace scrim::gateway
