#include "observe_gateway.h"

#include "app/controller/gateway_options.h"
#include "base/hash.h"
#include "gateway/input_snapshot.h"
#include "io/os/disk_files.h"
#include "scenarios/harness/conversions.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

std::string Show(const naive::RoutingAnswer& answer) {
  return fmt::format("{} [{}]", answer.status, Join({answer.hosts.begin(), answer.hosts.end()}));
}

std::string CompareOn(const harness::Xds& proxy, const naive::ClusterSpec& cluster,
                      const std::string& host, const std::string& caller) {
  for (const int port : {0, 80, 443, 9090, 7777}) {
    const naive::RoutingAnswer want =
        naive::ExpectedAnswer(cluster, port == 443, host, port, caller);
    const naive::RoutingAnswer have = ActualAnswer(proxy, port == 443, host, port, caller);
    if (want != have)
      return fmt::format("{}:{} from {}: want {}, have {}", host, port, Quote(caller), Show(want),
                         Show(have));
  }
  return "";
}

}  // namespace

harness::Xds Translate(const GatewayCase& given) {
  const auto services = naive::ReadCluster(given.flags, given.objects).services;
  const auto is_watched = [&given](const naive::Service& service) {
    return std::ranges::count(given.flags.namespaces, service.ns) > 0;
  };
  RC_PRE(services.empty() || std::ranges::any_of(services, is_watched));
  return harness::Gateway(CommandLineOf(given.flags)).Translate(given.objects);
}

xds::ResourceUpdate TranslateToBytes(const GatewayCase& given) {
  app::GatewayOptions options;
  Flags flags("scrim-controller", "");
  options.AddTo(flags);
  Must(flags.Parse(CommandLineOf(given.flags)));
  io::DiskFiles files;
  const gateway::GatewaySettings settings = Must(options.Load(files));
  gateway::InputSnapshot inputs;
  for (const nlohmann::json& object : given.objects)
    Must(Decode(harness::FromPublic(object), [&](const Field& field) { inputs.Add(field); }));
  return gateway::TranslateAll(inputs.PlanAll(settings, true), settings);
}

StringMap VersionsAndBytes(const GatewayCase& given) {
  StringMap contents;
  for (const auto& [id, resource] : TranslateToBytes(given))
    contents[xds::NameOf(id.type) + "/" + id.name] = Hex(resource->hash) + resource->bytes;
  return contents;
}

naive::RoutingAnswer ActualAnswer(const harness::Xds& proxy, bool external, const std::string& host,
                                  int port, const std::string& caller) {
  harness::Request request{.host = port == 0 ? host : fmt::format("{}:{}", host, port),
                           .external = external};
  if (!caller.empty()) request.headers["Kuscia-Source"] = caller;
  const harness::Routing routing = proxy.Route(request);
  naive::RoutingAnswer answer{routing.status};
  for (const auto& [address, number, zone] : routing.endpoints)
    answer.hosts.insert(fmt::format("{} {} {}", address, number, zone));
  return answer;
}

std::string FirstDisagreement(const harness::Xds& proxy, const GatewayCase& given) {
  const naive::ClusterSpec cluster = naive::ReadCluster(given.flags, given.objects);
  for (const std::string& name : kNames) {
    std::set<std::string> callers{""};
    for (const naive::Service& service : cluster.services) {
      if (service.name == name)
        callers.insert(service.domain_scope || service.callers.empty() ? service.ns
                                                                       : service.callers[0]);
    }
    Strings hosts{name};
    for (const std::string& ns : kNamespaces) hosts.push_back(fmt::format("{}.{}.svc", name, ns));
    hosts.push_back(hosts[1] + ".cluster.local.");
    for (const std::string& host : hosts) {
      for (const std::string& caller : callers) {
        if (std::string found = CompareOn(proxy, cluster, host, caller); !found.empty())
          return found;
      }
    }
  }
  return "";
}

}  // namespace scrim::tests
