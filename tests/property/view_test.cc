#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "kube/patch.h"
#include "model/crds.h"
#include "tests/support/api_server_fixture.h"
#include "tests/support/values.h"
#include "v1alpha1/converters.h"

namespace scrim::tests {
namespace {

Json AnyMetadata() {
  Json metadata = Json::object();
  for (const char* map : {"labels", "annotations"}) {
    for (const char* key : {"agones.dev/fleet", "stable.agones.dev/fleet", "agones.dev", "tier"}) {
      if (RandomBelow(2) == 0) metadata[map][key] = OneOf<std::string>({"a", "b"});
    }
  }
  return metadata;
}

/// A random value of the schema, so that a field that is added to the schema is tested too.
Json AnyValue(const Json& schema) {
  const std::string& type = StringAt(schema, {"type"});
  if (schema.contains("enum"))
    return schema["enum"][RandomBelow(static_cast<int>(schema["enum"].size()))];
  if (schema.contains("format")) return "2030-01-01T00:00:00Z";
  if (type == "string") return OneOf<std::string>({"a", "b", "c"});
  if (type == "boolean") return RandomBelow(2) == 0;
  if (type != "array" && type != "object")
    return At(schema, {"maximum"}) == 1 ? 1 : 1 + RandomBelow(9);
  if (type == "array") {
    Json items = Json::array();
    for (int left = RandomBelow(schema.contains("x-kubernetes-list-type") ? 2 : 4); left > 0;
         --left)
      items.push_back(AnyValue(schema["items"]));
    return items;
  }
  if (schema.contains("additionalProperties"))
    return {{"one", AnyValue(schema["additionalProperties"])}};
  Json object = Json::object();
  if (!schema.contains("properties")) object["metadata"] = AnyMetadata();
  const Json& required = At(schema, {"required"});
  for (const auto& [key, inner] : At(schema, {"properties"}).members()) {
    if (RandomBelow(3) > 0 || std::ranges::count(required.elements(), key) > 0)
      object[key] = AnyValue(inner);
  }
  return object;
}

RC_GTEST_PROP(View, UpdateOfWhatWasReadLosesNothing, ()) {
  const apiserver::VersionConverter& converter = *OneOf(v1alpha1::Converters());
  const kube::Key key{"default", "duel"};
  Json object =
      AnyValue(At(model::CrdVersionOf(converter.stored()), {"schema", "openAPIV3Schema"}));
  object["metadata"] = AnyMetadata();
  object["metadata"]["finalizers"] =
      OneOf<Strings>({{"agones.dev"}, {"agones.dev/controller", "stable.agones.dev"}});
  object.Merge(kube::NewObject(converter.stored(), key));
  ApiServerFixture fixture;
  fixture.Put(object);
  Json expected = fixture.server.store().Find(converter.stored(), key);

  Json served = Must(fixture.Call({.resource = converter.served(), .key = key}));
  RC_ASSERT(Dump(served).find("counters") == std::string::npos);
  served["metadata"]["labels"]["stable.agones.dev/sdk-map"] = "garden";
  Must(fixture.Call({kube::Verb::kUpdate, converter.served(), key, "", served}));

  const Json stored = fixture.server.store().Find(converter.stored(), key);
  expected["metadata"]["labels"]["agones.dev/sdk-map"] = "garden";
  expected["metadata"]["resourceVersion"] = kube::VersionOf(stored);
  RC_ASSERT(Dump(kube::JsonPatchBetween(expected, stored)) == std::string("[]"));
}

TEST(View, NewerFieldsFollowAPortThatIsMovedOrRenamed) {
  const apiserver::VersionConverter& converter = *v1alpha1::Converters().front();
  const Json old = Yaml("spec: {ports: [{name: a, range: voice}, {name: b, container: logs}]}");
  const auto ports = [&](const std::string& served) {
    return converter.ToStored(Yaml("spec: {ports: " + served + "}"), old)["spec"]["ports"];
  };
  EXPECT_EQ(ports("[{name: c}, {name: b}, {name: a}]"),
            Yaml("[{name: c}, {name: b, container: logs}, {name: a, range: voice}]"));
  EXPECT_EQ(ports("[{name: c}, {name: b}]"),
            Yaml("[{name: c, range: voice}, {name: b, container: logs}]"));
  EXPECT_EQ(ports("[{name: c}, {name: a}]")[0], Yaml("name: c"));
}

}  // namespace
}  // namespace scrim::tests
