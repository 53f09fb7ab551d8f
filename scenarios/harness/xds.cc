#include "app/controller/gateway_options.h"
#include "fakes/xds/decode.h"
#include "fakes/xds/proto_json.h"
#include "gateway/input_snapshot.h"
#include "io/os/disk_files.h"
#include "scenarios/harness/conversions.h"
#include "scenarios/harness/xds_state.h"

namespace scrim::harness {
namespace {

using xds::ResourceType;

/// Throws where Envoy would reject a resource.
template <typename Content>
void DecodeInto(Xds::State& state, ResourceType type, std::map<std::string, Content>& decoded) {
  if (!state.undecoded.contains(type)) return;
  for (const auto& [name, bytes] : state.bytes[type])
    decoded[name] = std::get<Content>(ValueOrThrow(fakes::DecodeResource(type, bytes)).content);
  state.undecoded.erase(type);
}

void DecodeClusters(Xds::State& state) {
  DecodeInto(state, ResourceType::kClusters, state.config.clusters);
  DecodeInto(state, ResourceType::kEndpoints, state.config.assignments);
}

void AddEndpoints(const fakes::ProxyHosts& hosts, std::vector<Endpoint>& endpoints) {
  for (const auto& [address, locality] : hosts)
    endpoints.push_back({address.host, address.port, locality.zone});
}

}  // namespace

std::string Endpoint::ToString() const { return HostPort{address, port}.ToString(); }

bool Endpoint::IsIn(const std::string& range) const {
  const std::optional<IpRange> parsed = IpRange::Parse(range);
  if (!parsed) throw std::runtime_error(Quote(range) + " is not a range such as 10.0.0.0/16");
  const std::optional<IpAddress> ip = IpAddress::Parse(address);
  return ip && parsed->Contains(*ip);
}

std::ostream& operator<<(std::ostream& out, const Endpoint& endpoint) {
  return out << endpoint.ToString() << (endpoint.zone.empty() ? "" : " in ") << endpoint.zone;
}

std::ostream& operator<<(std::ostream& out, const Routing& routing) {
  out << routing.status << (routing.reason.empty() ? "" : ", as ") << routing.reason;
  for (const Endpoint& endpoint : routing.endpoints)
    out << (&endpoint == routing.endpoints.data() ? " to " : ", ") << endpoint;
  return out;
}

std::map<std::string, nlohmann::json> Xds::Resources(XdsType type) const {
  const ResourceType own = xds::kResourceTypes.at(static_cast<std::size_t>(type));
  std::map<std::string, nlohmann::json> resources;
  for (const auto& [name, bytes] : state_->bytes[own])
    resources.emplace(name, ToPublic(fakes::ResourceToJson(own, bytes)));
  return resources;
}

std::vector<Endpoint> Xds::Endpoints() const {
  DecodeClusters(*state_);
  std::vector<Endpoint> endpoints;
  for (const auto& [name, cluster] : state_->config.clusters)
    AddEndpoints(cluster.hosts, endpoints);
  for (const auto& [name, hosts] : state_->config.assignments) AddEndpoints(hosts, endpoints);
  return endpoints;
}

Routing Xds::Route(const Request& request) const {
  using enum fakes::ProxyRequest::ListenerSide;
  DecodeClusters(*state_);
  DecodeInto(*state_, ResourceType::kListeners, state_->config.listeners);
  DecodeInto(*state_, ResourceType::kRoutes, state_->config.route_tables);
  const fakes::RoutingResult result =
      fakes::Route(state_->config, {request.external ? kExternal : kInternal,
                                    request.host,
                                    request.path,
                                    {request.headers.begin(), request.headers.end()}});
  Routing routing{.status = result.status, .reason = result.failure_reason};
  AddEndpoints(result.hosts, routing.endpoints);
  return routing;
}

struct Gateway::Settings : gateway::GatewaySettings {};

Gateway::Gateway(const std::vector<std::string>& flags) {
  app::GatewayOptions options;
  Flags parser("scrim-controller", "");
  options.AddTo(parser);
  ValueOrThrow(parser.Parse(flags));
  io::DiskFiles files;
  settings_ = std::make_shared<Settings>(Settings{ValueOrThrow(options.Load(files))});
}

Xds Gateway::Translate(const Objects& objects) const {
  gateway::InputSnapshot inputs;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const auto added = Decode(FromPublic(objects[i]), [&](const Field& object) {
      object.Required("apiVersion");
      object.Required("kind");
      inputs.Add(object);
    });
    if (!added) throw std::runtime_error(fmt::format("object {}: {}", i, added.error().message));
  }
  const auto is_watched = [this](const auto& entry) { return settings_->Watches(entry.first.ns); };
  if (!inputs.services().empty() && std::ranges::none_of(inputs.services(), is_watched)) {
    throw std::runtime_error(
        fmt::format("no Service is in a namespace that the gateway watches; give "
                    "--gateway-namespace={}, or set Choices::namespaces",
                    inputs.services().begin()->first.ns));
  }
  auto state = std::make_shared<Xds::State>();
  state->undecoded = {xds::kResourceTypes.begin(), xds::kResourceTypes.end()};
  for (const auto& [id, resource] :
       gateway::TranslateAll(inputs.PlanAll(*settings_, true), *settings_)) {
    if (!resource->only_by_name) state->bytes[id.type][id.name] = resource->bytes;
  }
  return Xds(std::move(state));
}

}  // namespace scrim::harness
