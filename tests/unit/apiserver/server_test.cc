#include "apiserver/aggregated_server.h"
#include "apiserver/group_handler.h"
#include "apiserver/watch_stream.h"
#include "tests/support/api_server_fixture.h"
#include "tests/support/scripted_api.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kV1alpha1Servers =
    "/apis/stable.agones.dev/v1alpha1/namespaces/default/gameservers";
const std::string kAllocationsPath =
    "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations";

class AggregatedApi : public testing::Test, protected ApiServerFixture {
 protected:
  AggregatedApi() {
    AddServer("duel",
              Yaml("{metadata: {labels: {agones.dev/fleet: a}}, status: {ports: [{port: 7}]}}"));
    runtime.RunFor(3min);
  }

  /// `line` is a method and a target.
  static http::Request MakeRequest(const std::string& line, std::string body = "",
                                   StringMap headers = {}) {
    const Strings target = Split(Split(line, ' ')[1] + "?", '?');
    return fakes::Aggregator::AddProxyIdentity(
        {Split(line, ' ')[0], target[0], target[1], std::move(headers), std::move(body)}, "ann",
        {"staff", "system:masters"});
  }

  Json Read(const std::string& target, const std::string& accept = "") {
    return Must(
        ParseJson(SendToReplica(MakeRequest("GET " + target, "", {{"accept", accept}})).body));
  }

  /// The code and message of the response, which must be a Status object.
  std::string ErrorSummary(const http::Request& request) {
    const http::Response response = SendToReplica(request);
    const Json status = Must(ParseJson(response.body));
    EXPECT_EQ(status["kind"], "Status");
    EXPECT_EQ(status["code"], response.status);
    return fmt::format("{} {}", response.status, StringAt(status, {"message"}));
  }
};

// https://github.com/agones-dev/agones/issues/3172
TEST_F(AggregatedApi, DiscoveryComesInBothFormsWithOnlyVerbsThatWork) {
  const std::string type = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
  const http::Response modern =
      SendToReplica(MakeRequest("GET /apis", "", {{"accept", type + ",application/json"}}));
  EXPECT_EQ(modern.content_type, type);
  EXPECT_EQ(Must(ParseJson(modern.body))["items"][0]["versions"][0]["resources"][0]["verbs"],
            Yaml("[create]"));
  const std::string tag = modern.headers.at(0).substr(std::strlen("ETag: "));
  EXPECT_EQ(SendToReplica(MakeRequest("GET /apis", "", {{"accept", type}, {"if-none-match", tag}}))
                .status,
            304);
  EXPECT_EQ(Read("/apis")["groups"].size(), 2U);
  EXPECT_EQ(Read("/apis/stable.agones.dev")["preferredVersion"]["version"], "v1alpha1");
  EXPECT_EQ(Read("/apis/allocation.agones.dev/v1/")["resources"][0]["shortNames"], Yaml("[gsa]"));
}

TEST_F(AggregatedApi, OpenApiDescribesWhatIsRegistered) {
  Json v2 = Read("/openapi/v2");
  const Json& spec =
      v2["definitions"]["dev.agones.stable.v1alpha1.GameServer"]["properties"]["spec"];
  EXPECT_TRUE(spec["properties"].contains("health"));
  EXPECT_FALSE(spec["properties"].contains("counters"));
  EXPECT_THAT(Dump(v2), testing::Not(HasSubstr("nullable")));
  Json v3 = Read(StringAt(Read("/openapi/v3"),
                          {"paths", "apis/allocation.agones.dev/v1", "serverRelativeURL"}));
  EXPECT_EQ(v3["paths"].size(), 1U);
  EXPECT_TRUE(v3["paths"].members().at(0).second.contains("post"));
}

// https://github.com/agones-dev/agones/issues/1749, 1864 and 2108
TEST_F(AggregatedApi, CreationTakesACharsetAndAnswers201WithItsKind) {
  const http::Response response =
      SendToReplica(MakeRequest("POST " + kAllocationsPath + "?fieldManager=a&timeout=5s", "{}",
                                {{"content-type", "application/json; charset=utf-8"},
                                 {"accept", "application/vnd.kubernetes.protobuf, */*"}}));
  EXPECT_EQ(response.status, 201);
  EXPECT_THAT(response.body, AllOf(HasSubstr(R"("apiVersion":"allocation.agones.dev/v1")"),
                                   HasSubstr(R"("kind":"GameServerAllocation")"),
                                   HasSubstr(R"("gameServerName":"duel")")));
}

// https://github.com/agones-dev/agones/issues/2638
TEST_F(AggregatedApi, EveryRefusalIsAStatus) {
  const std::vector<std::pair<http::Request, std::string>> cases{
      {MakeRequest("GET " + kAllocationsPath),
       "405 gameserverallocations.allocation.agones.dev takes create"},
      {MakeRequest("DELETE " + kV1alpha1Servers), "405"},
      {MakeRequest("PUT " + kV1alpha1Servers, "{}"), "405 update needs a namespace and a name"},
      {MakeRequest("GET /apis/other.dev/v1/things"), "404"},
      {MakeRequest("GET " + kV1alpha1Servers + "/duel/status"), "404"},
      {MakeRequest("GET " + kV1alpha1Servers + "/none"), "404"},
      {MakeRequest("GET " + kV1alpha1Servers + "/.."), "400"},
      {MakeRequest("GET " + kV1alpha1Servers + "?limit=x"), "400 limit"},
      {MakeRequest("GET " + kV1alpha1Servers + "?labelSelector=a%3D%3D%3D"), "400 bad selector"},
      {MakeRequest("GET " + kV1alpha1Servers + "?watch=1&sendInitialEvents=true"), "422"},
      {MakeRequest("GET " + kV1alpha1Servers, "", {{"accept", "application/yaml"}}), "406"},
      {MakeRequest("POST " + kAllocationsPath, "{"), "400 the body is not JSON"},
      {MakeRequest("POST " + kAllocationsPath, "[]"), "400"},
      {MakeRequest("POST " + kAllocationsPath, R"({"metadata":1})"), "400"},
      {MakeRequest("POST " + kAllocationsPath, R"({"kind":"Pod"})"), "400 the body's kind"},
      {MakeRequest("POST " + kAllocationsPath, R"({"metadata":{"namespace":"b"}})"),
       "400 the object's namespace"},
      {MakeRequest("POST " + kAllocationsPath, R"({"spec":[]})"), "422"},
      {MakeRequest("POST " + kAllocationsPath + "?dryRun=yes", "{}"), "400 dryRun"},
      {MakeRequest("POST " + kAllocationsPath, "{}", {{"content-type", "text/plain"}}), "415"},
      {MakeRequest("POST " + kAllocationsPath,
                   std::string(apiserver::GroupHandler::kMaxBodyBytes + 1, ' ')),
       "413"},
      {MakeRequest("PATCH " + kV1alpha1Servers + "/duel", "{}",
                   {{"content-type", "application/apply-patch+yaml"}}),
       "415"}};
  for (const auto& [request, expected] : cases)
    EXPECT_THAT(ErrorSummary(request), testing::StartsWith(expected)) << request.path;
  EXPECT_EQ(Stored("duel")["status"]["state"], "Ready");
}

TEST_F(AggregatedApi, DryRunChangesNothing) {
  const Json before = Stored("duel");
  EXPECT_THAT(SendToReplica(MakeRequest("POST " + kAllocationsPath + "?dryRun=All", "{}")).body,
              HasSubstr(R"("Allocated")"));
  EXPECT_EQ(SendToReplica(MakeRequest("DELETE " + kV1alpha1Servers + "/duel?dryRun=All")).status,
            200);
  EXPECT_EQ(
      SendToReplica(MakeRequest("DELETE " + kV1alpha1Servers + "/duel", R"({"dryRun":["All"]})"))
          .status,
      200);
  EXPECT_THAT(SendToReplica(MakeRequest("PATCH " + kV1alpha1Servers + "/duel?dryRun=All",
                                        R"({"spec":{"container":"x"}})",
                                        {{"content-type", "application/merge-patch+json"}}))
                  .body,
              HasSubstr(R"("container":"x")"));
  EXPECT_EQ(Stored("duel"), before);
}

TEST_F(AggregatedApi, UnknownFieldIsAWarningOrUnderStrictARefusal) {
  const std::string body = R"({"spec":{"selectors":[{"matchLabel":{}}]}})";
  EXPECT_THAT(
      ErrorSummary(MakeRequest("POST " + kAllocationsPath + "?fieldValidation=Strict", body)),
      HasSubstr(R"(unknown field "spec.selectors[0].matchLabel")"));
  EXPECT_THAT(SendToReplica(MakeRequest("POST " + kAllocationsPath, body)).headers,
              ElementsAre(HasSubstr("Warning: 299")));
  EXPECT_THAT(
      SendToReplica(MakeRequest("POST " + kAllocationsPath + "?fieldValidation=Ignore", body))
          .headers,
      ElementsAre());
}

TEST_F(AggregatedApi, ViewListsByOldLabelsAsObjectsTablesOrMetadata) {
  EXPECT_EQ(Read(kV1alpha1Servers + "?labelSelector=agones.dev/fleet%3Da")["items"].size(), 0U);
  const std::string list = kV1alpha1Servers + "?labelSelector=stable.agones.dev/fleet%3Da";
  EXPECT_EQ(Read(list)["items"][0]["apiVersion"], "stable.agones.dev/v1alpha1");
  EXPECT_EQ(Read(list, "application/json;as=Table;v=v1;g=meta.k8s.io")["rows"][0]["cells"],
            Yaml("[duel, Ready, 10.0.0.1, '7', node, null]"));
  EXPECT_EQ(Read(list, "application/json;as=PartialObjectMetadataList;v=v1")["items"][0]["kind"],
            "PartialObjectMetadata");
}

TEST_F(AggregatedApi, PatchOutlastsAConflictUnlessItNamesAVersion) {
  const auto patch = [](const std::string& body) {
    return MakeRequest("PATCH " + kV1alpha1Servers + "/duel", body,
                       {{"content-type", "application/json-patch+json"}});
  };
  const Timer concurrent_write = runtime.After(16ms, [this] { AddServer("duel"); });
  EXPECT_EQ(SendToReplica(patch(R"([{"op":"add","path":"/spec/container","value":"x"}])")).status,
            200);
  EXPECT_EQ(SendToReplica(patch(R"([{"op":"add","path":"/metadata/resourceVersion","value":"1"}])"))
                .status,
            409);
  EXPECT_EQ(SendToReplica(patch(R"([{"op":"remove","path":"/none"}])")).status, 422);
}

TEST_F(AggregatedApi, JsonPatchCannotGrowWithoutBound) {
  const auto refusal = [this](const Json& patch) {
    return ErrorSummary(MakeRequest("PATCH " + kV1alpha1Servers + "/duel", Dump(patch),
                                    {{"content-type", "application/json-patch+json"}}));
  };
  Json doubling;
  for (int i = 0; i < 40; ++i)
    doubling.push_back({{"op", "copy"}, {"from", "/spec"}, {"path", fmt::format("/spec/{}", i)}});
  EXPECT_THAT(refusal(doubling), HasSubstr("copies more than"));
  Json deep = Yaml("[{op: add, value: 1}]");
  deep[0]["path"] = std::string(100, '/');
  EXPECT_THAT(refusal(deep), HasSubstr("more than 64 parts"));
  EXPECT_THAT(refusal(Yaml("[{op: add, path: /kind/a, value: 1}]")),
              HasSubstr("inside a plain value"));
}

TEST_F(AggregatedApi, WatchStreamsConvertedEventsAndEnds) {
  const auto feed =
      SendToReplica(MakeRequest("GET " + kV1alpha1Servers + "?watch=true&timeoutSeconds=5")).stream;
  runtime.RunFor(1s);
  Remove(model::kGameServers, {"default", "duel"});
  runtime.RunFor(1s);
  EXPECT_THAT(feed->Next().value_or(""),
              AllOf(HasSubstr("ADDED"), HasSubstr("stable.agones.dev/fleet")));
  EXPECT_THAT(feed->Next().value_or(""), HasSubstr("DELETED"));
  EXPECT_FALSE(feed->ended());
  runtime.RunFor(4s);
  EXPECT_TRUE(feed->ended());

  server.store().Compact();
  const auto late =
      SendToReplica(MakeRequest("GET " + kV1alpha1Servers + "?watch=true&resourceVersion=2"))
          .stream;
  runtime.RunFor(1s);
  EXPECT_THAT(late->Next().value_or(""), AllOf(HasSubstr("ERROR"), HasSubstr("410")));
}

TEST_F(AggregatedApi, OpenApiV2HasNoKeywordOfV3) {
  const std::string document = SendToReplica(MakeRequest("GET /openapi/v2")).body;
  EXPECT_THAT(document, HasSubstr("resourceFieldRef"));
  for (const char* keyword : {"nullable", "anyOf", "oneOf", "not"})
    EXPECT_EQ(document.find(Quote(keyword)), std::string::npos) << keyword;
}

TEST_F(AggregatedApi, WatchesAreBoundedInNumberAndBacklog) {
  std::vector<std::shared_ptr<MessageStream>> feeds(apiserver::GroupHandler::kMaxWatches);
  for (auto& feed : feeds)
    feed = SendToReplica(MakeRequest("GET " + kV1alpha1Servers + "?watch=true")).stream;
  EXPECT_THAT(ErrorSummary(MakeRequest("GET " + kV1alpha1Servers + "?watch=true")),
              HasSubstr("429"));
  feeds.resize(1);
  runtime.RunFor(1s);
  const Json bulk = {
      {"spec", {{"template", {{"spec", {{"hostname", std::string(1 << 20, 'x')}}}}}}}};
  for (int i = 0; i < 20; ++i) AddServer("duel", bulk);
  runtime.RunFor(1s);
  EXPECT_THAT(feeds[0]->Next().value_or("").substr(0, 200), HasSubstr("410"));
  EXPECT_TRUE(feeds[0]->ended());
}

// https://github.com/agones-dev/agones/issues/4572
TEST_F(AggregatedApi, HeadersCountOnlyOverTheProxysCertificate) {
  http::Request request = MakeRequest("POST " + kAllocationsPath, "{}");
  for (const char* chain : {"", "front-proxy, says other-ca", "intruder, says proxy-ca"}) {
    request.peer_chain = chain;
    EXPECT_THAT(ErrorSummary(request), testing::StartsWith("401")) << chain;
  }
  EXPECT_EQ(Stored("duel")["status"]["state"], "Ready");
  EXPECT_EQ(SendToReplica({.method = "GET", .path = "/readyz"}).status, 200);
}

TEST_F(AggregatedApi, RotatedAuthorityTakesEffectAtOnce) {
  http::Request request = MakeRequest("GET /apis");
  EXPECT_EQ(SendToReplica(request).status, 200);
  Json trust = fakes::Aggregator::TrustConfigMap();
  trust["data"]["requestheader-client-ca-file"] = "new-ca";
  Put(trust);
  runtime.RunFor(100ms);
  EXPECT_EQ(SendToReplica(request).status, 401);
  request.peer_chain = "front-proxy, says new-ca";
  EXPECT_EQ(SendToReplica(request).status, 200);
}

TEST_F(AggregatedApi, HooksGateReadiness) {
  replicas[0].Kill();
  replicas[0].Restart();
  while (SendToReplica({.method = "GET", .path = "/healthz"}).status != 200) runtime.RunFor(100us);
  const http::Response early = SendToReplica({.method = "GET", .path = "/readyz"});
  EXPECT_EQ(early.status, 503);
  EXPECT_THAT(early.body, HasSubstr("[-]poststarthook/start-informers"));
  EXPECT_THAT(ErrorSummary(MakeRequest("POST " + kAllocationsPath, "{}")), HasSubstr("503"));
}

TEST_F(AggregatedApi, ReviewThatFailsAllowsNothingButDiscovery) {
  EXPECT_THAT(ErrorSummary(fakes::Aggregator::AddProxyIdentity(
                  MakeRequest("POST " + kAllocationsPath, "{}"), "bo", {})),
              HasSubstr("503 cannot ask whether"));
  EXPECT_EQ(SendToReplica(fakes::Aggregator::AddProxyIdentity(MakeRequest("GET /apis"),
                                                              "system:kube-aggregator", {}))
                .status,
            200);
}

TEST(Authorizer, AsksAboutTheWholeRequestAndRemembersForAWhile) {
  fakes::SimulatedRuntime runtime(1);
  ScriptedApi api;
  apiserver::Authorizer authorizer(runtime, api);
  const apiserver::UserInfo user{"bo", "u1", {"staff"}, {{"scope", {"a"}}}};
  const apiserver::RequestInfo info =
      Must(apiserver::ParseRequestInfo({.method = "POST", .path = kAllocationsPath}));
  std::string answer;
  const Handle review = authorizer.Authorize(user, info).Await(runtime, [&](const auto& given) {
    answer = ErrorOf(given);
  });
  EXPECT_EQ(api.requests.at(0).body["spec"],
            Yaml("{user: bo, uid: u1, groups: [staff], extra: {scope: [a]}, resourceAttributes: "
                 "{verb: create, group: allocation.agones.dev, version: v1, resource: "
                 "gameserverallocations, subresource: '', namespace: default, name: ''}}"));
  api.Reply(Yaml("status: {allowed: false}"));
  EXPECT_THAT(answer, HasSubstr(R"("bo" cannot create)"));
  EXPECT_TRUE(authorizer.Authorize(user, info).TakeIfReady().has_value());
  EXPECT_FALSE(authorizer.Authorize({"cy"}, info).TakeIfReady().has_value());
  runtime.RunFor(apiserver::Authorizer::kCacheTime);
  EXPECT_FALSE(authorizer.Authorize(user, info).TakeIfReady().has_value());
}

TEST(ApiServerConfig, ReportsEveryProblemAtOnce) {
  const apiserver::ServerConfig config{.resources = {{model::kGameServers, {"patch", "fly"}}},
                                       .hooks = {{"idle"}}};
  EXPECT_THAT(
      Split(ErrorOf(config.Complete()), '\n'),
      ElementsAre(HasSubstr("Kubernetes API"), HasSubstr("no storage"), HasSubstr("no schema"),
                  HasSubstr("unknown verb"), HasSubstr("cannot patch"), HasSubstr("idle")));
}

TEST(VerifyClient, TakesOnlyWhatTheAuthoritySignedWhileItIsValid) {
  const Tls proxy = MakeTls("front-proxy");
  const Time now = std::chrono::system_clock::now() + 1s;
  EXPECT_EQ(Must(VerifyClient(proxy.certificate, MakeTls("other").ca + proxy.ca, now)),
            "front-proxy");
  EXPECT_FALSE(VerifyClient(proxy.certificate, MakeTls("front-proxy").ca, now));
  EXPECT_THAT(ErrorOf(VerifyClient(proxy.certificate, proxy.ca, now + 24h * 365 * 50)),
              HasSubstr("expired"));
  EXPECT_FALSE(VerifyClient("junk", proxy.ca, now));
}

}  // namespace
}  // namespace scrim::tests
