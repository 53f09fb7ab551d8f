#include "scrim/random_objects.h"

#include "kube/meta.h"
#include "scenarios/fuzz/random.h"
#include "scenarios/harness/conversions.h"

namespace scrim::harness {
namespace {

/// Makes the objects of one draw.
class ObjectMaker {
 public:
  ObjectMaker(const Choices& choices, Draw draw)
      : choices_(choices), random_(draw.seed), size_(std::clamp(draw.size, 0, 100)) {}

  Json::Elements Services() {
    std::map<kube::Key, Json> services;
    for (int left = UpTo(8); left > 0 && MakesServices(); --left) {
      Json service = Service();
      const kube::Key key = kube::KeyOf(service);
      services.try_emplace(key, std::move(service));
    }
    const auto values = std::views::values(services);
    return {values.begin(), values.end()};
  }

  Json::Elements Slices(const Json::Elements& objects) {
    Json::Elements slices;
    for (const Json& service : objects) {
      if (service["kind"] != "Service" || choices_.addresses.empty()) continue;
      for (int number = random_.Below(4); number > 0; --number)
        slices.push_back(Slice(service, number));
    }
    return slices;
  }

  Json::Elements Nodes() {
    Json::Elements nodes;
    for (const std::string& name : SomeOf(choices_.nodes, 0, 3)) nodes.push_back(Node(name));
    return nodes;
  }

  /// `services` are those that exist already.
  Json::Elements History(Json::Elements services) {
    Json::Elements steps;
    Json::Elements applied;
    for (int left = 1 + UpTo(12); left > 0; --left) {
      const int choice = random_.Below(10);
      if (choice < 6) {
        const Json::Elements objects = NewOrChangedObjects(services);
        if (!objects.empty()) steps.push_back({{"apply", objects}});
        applied.insert(applied.end(), objects.begin(), objects.end());
      } else if (choice < 8 && !applied.empty()) {
        steps.push_back(DeleteStepOf(random_.Choose(applied)));
      } else if (!choices_.faults.empty()) {
        const std::string fault = random_.OneOf(choices_.faults);
        steps.push_back({{"fault", ValueOrThrow(ParseDocument("faults", fault)).json}});
      }
      if (random_.PercentChance(30))
        steps.push_back({{"advance", random_.OneOf({"10ms", "40ms", "250ms", "2s"})}});
    }
    steps.push_back({{"advance", "1s"}});
    return steps;
  }

 private:
  bool MakesServices() const {
    return !choices_.namespaces.empty() && !choices_.service_names.empty();
  }

  /// From 0 to `most`, and less in a small draw.
  int UpTo(int most) { return random_.Below(2 + (most - 1) * size_ / 100); }

  template <typename T>
  std::vector<T> SomeOf(std::vector<T> pool, int least, int most) {
    for (std::size_t i = pool.size(); i > 1; --i) std::swap(pool[i - 1], pool[random_.Below(i)]);
    pool.resize(std::min<std::size_t>(random_.Between(least, most), pool.size()));
    return pool;
  }

  Json Service() {
    static const Json::Elements kPorts =
        scenarios::DraftFromYaml(
            "[{name: http, port: 80}, {name: tls, port: 443}, {name: admin, port: 9090}, "
            "{name: quic, port: 443, protocol: UDP}, {name: play, port: 7777, protocol: UDP}]")
            .elements();
    Json service = kube::NewObject(kube::kServices, {random_.OneOf(choices_.namespaces),
                                                     random_.OneOf(choices_.service_names)});
    Json::Elements ports = SomeOf(kPorts, 1, 4);
    if (ports.size() == 1) ports[0].erase("name");
    service["spec"]["ports"] = std::move(ports);
    Json& metadata = service["metadata"];
    if (!choices_.protocols.empty() && random_.PercentChance(60))
      metadata["annotations"]["kuscia.secretflow/protocol"] = random_.OneOf(choices_.protocols);
    if (!choices_.callers.empty() && random_.PercentChance(25))
      metadata["annotations"]["kuscia.secretflow/access-domain"] =
          Join(SomeOf(choices_.callers, 1, 4), " , ");
    if (!choices_.callers.empty() && random_.PercentChance(12))
      metadata["labels"]["kuscia.secretflow/port-scope"] = "Domain";
    if (!choices_.external_names.empty() && random_.PercentChance(20)) {
      service["spec"]["type"] = "ExternalName";
      service["spec"]["externalName"] = random_.OneOf(choices_.external_names);
    }
    return service;
  }

  /// Now and then a port is missing, or has another name or protocol than the Service's.
  Json SlicePorts(const Json& service) {
    Json ports = Json::array();
    for (const Json& of_service : At(service, {"spec", "ports"}).elements()) {
      const Json& target = of_service["targetPort"];
      int number = target.number_or(of_service["port"].number_or(80));
      if (!choices_.target_ports.empty() && (!target.is_number() || random_.PercentChance(25)))
        number = random_.Choose(choices_.target_ports);
      const int variation = random_.Below(12);
      const bool udp = (of_service["protocol"] == "UDP") != (variation == 0);
      if (variation == 1) continue;
      ports.push_back({{"name", of_service["name"].text() + (variation == 2 ? "x" : "")},
                       {"port", number},
                       {"protocol", udp ? "UDP" : "TCP"}});
    }
    return ports;
  }

  Json Slice(const Json& service, int number) {
    const auto is_v6 = [](const std::string& address) {
      return address.find(':') != std::string::npos;
    };
    const bool v6 = is_v6(random_.OneOf(choices_.addresses));
    const kube::Key key = kube::KeyOf(service);
    // The API lets no slice change its family.
    Json slice = kube::NewObject(kube::kEndpointSlices,
                                 {key.ns.empty() ? "default" : key.ns,
                                  fmt::format("{}.{}-v{}", key.name, number, v6 ? 6 : 4)});
    slice["metadata"]["labels"]["kubernetes.io/service-name"] = key.name;
    slice["addressType"] = v6 ? "IPv6" : "IPv4";
    slice["ports"] = SlicePorts(service);
    Json::Elements& endpoints = slice["endpoints"].mutable_list();
    for (const std::string& address : SomeOf(choices_.addresses, 0, 5)) {
      if (is_v6(address) != v6) continue;
      Json& endpoint = endpoints.emplace_back(Json{{"addresses", Json::array({address})}});
      if (random_.PercentChance(25)) endpoint["conditions"]["ready"] = false;
      const auto index =
          std::ranges::find(choices_.addresses, address) - choices_.addresses.begin();
      if (!choices_.nodes.empty())
        endpoint["nodeName"] = choices_.nodes[index % std::ssize(choices_.nodes)];
    }
    return slice;
  }

  Json Node(const std::string& name) {
    Json node = kube::NewObject(kube::kNodes, {.name = name});
    if (!choices_.zones.empty())
      node["metadata"]["labels"]["topology.kubernetes.io/zone"] = random_.OneOf(choices_.zones);
    return node;
  }

  Json::Elements NewOrChangedObjects(Json::Elements& services) {
    if (random_.PercentChance(15)) return Nodes();
    if (!MakesServices() || (!services.empty() && random_.PercentChance(55)))
      return services.empty() ? Json::Elements() : Slices({random_.Choose(services)});
    Json& service = services.emplace_back(Service());
    // Like kubectl, a second apply merges ports by number alone, and the API would refuse the mix.
    for (Json& port : service["spec"]["ports"].mutable_elements()) {
      if (StringAt(port, {"protocol"}) == "UDP" && port["port"] == 443) port["port"] = 8443;
    }
    Json::Elements objects = Slices(Json::Elements(1, service));
    objects.insert(objects.begin() + random_.Below(objects.size() + 1), service);
    return objects;
  }

  /// It has `try`, since shrinking may remove the step that made the object.
  static Json DeleteStepOf(const Json& object) {
    const kube::Key key = kube::KeyOf(object);
    Json body = {{"ref", Lowercase(object["kind"].text()) + "/" + key.name}};
    if (!key.ns.empty() && key.ns != "default") body["namespace"] = key.ns;
    return {{"delete", body}, {"try", true}};
  }

  const Choices& choices_;
  scenarios::Random random_;
  int size_;
};

Objects PublicObjectsOf(const Json::Elements& objects) {
  Objects converted;
  for (const Json& object : objects) converted.push_back(ToPublic(object));
  return converted;
}

/// Those that its flags name.
Strings WatchedNamespacesOf(const Scenario& scenario) {
  Strings namespaces;
  const Json flags = FromPublic(scenario.header)["controller"];
  for (std::size_t i = 0; i < flags.elements().size(); ++i) {
    const Strings parts = Split(flags[i].text(), '=');
    const std::string& name = parts.size() > 1 ? parts[1] : flags[i + 1].text();
    if (parts[0] == "--gateway-namespace") namespaces.push_back(name == "*" ? "default" : name);
  }
  return namespaces;
}

/// A path that a step applies is read from the working folder.
Json::Elements ServicesAppliedBy(const Scenario& scenario) {
  Json::Elements services;
  for (const nlohmann::json& step : scenario.steps) {
    if (!step.contains("apply")) continue;
    const nlohmann::json& given = step["apply"];
    for (const nlohmann::json& source : given.is_array() ? given : nlohmann::json::array({given})) {
      for (const nlohmann::json& object :
           source.is_string() ? ReadManifests(source) : Objects(1, source)) {
        if (!object.is_object() || object.value("kind", "") != "Service") continue;
        Json& service = services.emplace_back(FromPublic(object));
        if (step.contains("namespace"))
          service["metadata"]["namespace"] = FromPublic(step["namespace"]);
      }
    }
  }
  return services;
}

}  // namespace

Objects RandomServices(const Choices& choices, Draw draw) {
  return PublicObjectsOf(ObjectMaker(choices, draw).Services());
}

Objects RandomSlices(const Objects& objects, const Choices& choices, Draw draw) {
  Json::Elements own;
  for (const nlohmann::json& object : objects) own.push_back(FromPublic(object));
  return PublicObjectsOf(ObjectMaker(choices, draw).Slices(own));
}

Objects RandomNodes(const Choices& choices, Draw draw) {
  return PublicObjectsOf(ObjectMaker(choices, draw).Nodes());
}

Objects RandomCluster(const Choices& choices, Draw draw) {
  ObjectMaker maker(choices, draw);
  Json::Elements objects = maker.Services();
  std::ranges::move(maker.Slices(objects), std::back_inserter(objects));
  std::ranges::move(maker.Nodes(), std::back_inserter(objects));
  return PublicObjectsOf(objects);
}

Scenario RandomHistory(const Scenario& setup, const Choices& given, Draw draw) {
  Choices choices = given;
  const Strings watched = WatchedNamespacesOf(setup);
  if (!watched.empty() && !choices.namespaces.empty() &&
      std::ranges::find_first_of(choices.namespaces, watched) == choices.namespaces.end())
    choices.namespaces = watched;
  Scenario history = setup;
  history.header["seed"] = draw.seed % 1'000'000;
  Json namespaces;
  for (const std::string& ns : choices.namespaces) {
    if (ns != "default") namespaces.push_back(kube::NewObject(kube::kNamespaces, {.name = ns}));
  }
  if (!namespaces.empty()) history.steps.push_back(ToPublic({{"apply", namespaces}}));
  for (const Json& step : ObjectMaker(choices, draw).History(ServicesAppliedBy(setup)))
    history.steps.push_back(ToPublic(step));
  return history;
}

}  // namespace scrim::harness
