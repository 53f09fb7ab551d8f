#include "gateway_cases.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "base/handle.h"
#include "draw.h"

namespace scrim::tests {
namespace {

struct WhitelistFile : NonCopyable {
  ~WhitelistFile() { unlink(path.c_str()); }

  const std::string path = fmt::format("{}scrim-whitelist-{}", testing::TempDir(), getpid());
};

}  // namespace

naive::GatewayFlags AnyFlags() {
  naive::GatewayFlags flags{
      SomeOf(kNamespaces, 1, 4), RandomBelow(2) == 1, {}, RandomBelow(2) == 1};
  if (RandomBelow(2) == 0) return flags;
  flags.whitelist.emplace();
  for (const std::string& address :
       SomeOf<std::string>({"0.0.0.0/0", "10.0.0.0/24", "10.0.0.0/16", "fd00::/64", "10.0.0.1",
                            "fd01::3", "api.example"},
                           0, 5)) {
    flags.whitelist->push_back({address, RandomBelow(2) == 0
                                             ? std::vector<int>()
                                             : SomeOf<int>({80, 443, 8080, 8081, 65535}, 1, 4)});
  }
  return flags;
}

Strings CommandLineOf(const naive::GatewayFlags& flags) {
  static const WhitelistFile kFile;
  Strings line;
  for (const std::string& ns : flags.namespaces) line.push_back("--gateway-namespace=" + ns);
  if (flags.master) line.emplace_back("--master");
  if (flags.trusts_caller_header) line.emplace_back("--external-trust-caller-header");
  if (!flags.whitelist) return line;
  nlohmann::json file = {{"items", nlohmann::json::array()}};
  for (const naive::WhitelistRule& rule : *flags.whitelist)
    file["items"].push_back({{"address", rule.address}, {"ports", rule.ports}});
  std::ofstream(kFile.path) << file;
  line.push_back("--whitelist-file=" + kFile.path);
  return line;
}

harness::Choices ChoicesFor(const naive::GatewayFlags& flags) {
  harness::Choices choices{.namespaces = flags.namespaces,
                           .service_names = kNames,
                           .callers = kCallers,
                           .external_names = {"api.example", "10.0.0.1", "localhost"}};
  const std::string other = OneOf(kNamespaces);
  if (std::ranges::count(flags.namespaces, other) == 0) choices.namespaces.push_back(other);
  choices.protocols.emplace_back("grpc");
  return choices;
}

GatewayCase AnyCase() {
  const naive::GatewayFlags flags = AnyFlags();
  return {flags, *rc::gen::resize(rc::kNominalSize, harness::gen::Clusters(ChoicesFor(flags)))};
}

harness::Objects Scrambled(const harness::Objects& objects) {
  harness::Objects scrambled;
  for (nlohmann::json object : objects) {
    if (object["kind"] == "EndpointSlice") {
      nlohmann::json other = object;
      other["metadata"]["name"] = object["metadata"]["name"].get<std::string>() + "-other";
      const nlohmann::json endpoints = std::exchange(object["endpoints"], nlohmann::json::array());
      other["endpoints"].clear();
      for (const nlohmann::json& endpoint : endpoints) {
        const int place = RandomBelow(3);
        if (place != 0) object["endpoints"].push_back(endpoint);
        if (place != 1) other["endpoints"].push_back(endpoint);
      }
      Shuffle(object["endpoints"]);
      Shuffle(other["ports"]);
      scrambled.push_back(std::move(other));
    }
    const nlohmann::json::json_pointer callers(
        "/metadata/annotations/kuscia.secretflow~1access-domain");
    if (object.contains(callers)) {
      Strings names = Split(object[callers].get<std::string>(), ',');
      Shuffle(names);
      object[callers] = Join(names, ",");
    }
    scrambled.push_back(std::move(object));
  }
  Shuffle(scrambled);
  return scrambled;
}

harness::Objects WithEndpointsKind(const harness::Objects& objects) {
  harness::Objects converted;
  std::map<nlohmann::json, nlohmann::json> subsets;  // By the metadata of their Endpoints.
  for (const nlohmann::json& object : objects) {
    if (object["kind"] != "EndpointSlice") {
      converted.push_back(object);
      continue;
    }
    nlohmann::json subset = {{"ports", object["ports"]}};
    for (const nlohmann::json& endpoint : object["endpoints"]) {
      subset[endpoint.contains("conditions") ? "notReadyAddresses" : "addresses"].push_back(
          {{"ip", endpoint["addresses"][0]}, {"nodeName", endpoint["nodeName"]}});
    }
    const nlohmann::json& metadata = object["metadata"];
    subsets[{{"namespace", metadata["namespace"]},
             {"name", metadata["labels"]["kubernetes.io/service-name"]}}]
        .push_back(subset);
  }
  for (const auto& [metadata, list] : subsets)
    converted.push_back(
        {{"apiVersion", "v1"}, {"kind", "Endpoints"}, {"metadata", metadata}, {"subsets", list}});
  return converted;
}

}  // namespace scrim::tests
