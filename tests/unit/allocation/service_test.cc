#include "allocator_service/service.h"

#include "app/allocator/allocator_options.h"
#include "tests/support/api_server_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using allocator_service::DecodeRequest;
using allocator_service::Encoding;
using testing::HasSubstr;

std::string RefusalOf(const std::string& json) {
  return ErrorOf(DecodeRequest(json, Encoding::kJson));
}

allocation::AllocationRequest RequestIn(const std::string& json) {
  return Must(DecodeRequest(json, Encoding::kJson)).request;
}

TEST(AllocatorRequest, FieldThatWouldWidenASelectorIsNamed) {
  for (const auto& [json, name] :
       StringMap{{R"({"selectors": []})", R"(did you mean "gameServerSelectors")"},
                 {R"({"gameServerSelector": {}})", "gameServerSelector"},
                 {R"({"requiredGameServerSelector": {}, "preferred": []})", "preferred"},
                 {R"({"gameServerSelectors": [{}], "metdata": {}})", "metdata"},
                 {R"({"mode": "duel"})", "mode"},
                 {R"({"gameServerSelectors": [{"matchLabel": {}}]})", "matchLabel"},
                 {R"({"gameServerSelectors": [{"players": {}}]})", "players"},
                 {R"({"gameServerSelectors": [{"counters": {"a": {"min": 1}}}]})", "min"},
                 {R"({"gameServerSelectors": [{"gameServerState": "Allocated"}]})", "Allocated"},
                 {R"({"gameServerSelectors": [{"gameServerState": 2}]})",
                  "gameServerSelectors[0].gameServerState"},
                 {R"({"requiredGameServerSelector": {"matchLabels": {"a b": "c"}}})",
                  "requiredGameServerSelector"},
                 {R"({"multiClusterSetting": {"enabled": true}})", "multiClusterSetting.enabled"},
                 {"[]", "JSON object"},
                 {"{", "JSON"}})
    EXPECT_THAT(RefusalOf(json), HasSubstr(name)) << json;
}

TEST(AllocatorRequest, UnknownNumberInASelectorIsNamed) {
  using namespace std::string_literals;
  EXPECT_THAT(ErrorOf(DecodeRequest("\x42\x02\x1a\x00"s, Encoding::kProtobuf)),
              HasSubstr("gameServerSelectors[0].players"));
  EXPECT_THAT(ErrorOf(DecodeRequest("\x42\x02\x4a\x00"s, Encoding::kProtobuf)),
              HasSubstr("gameServerSelectors[0].9"));
  EXPECT_THAT(ErrorOf(DecodeRequest("\x42", Encoding::kProtobuf)), HasSubstr("AllocationRequest"));
}

TEST(AllocatorRequest, UnrelatedFieldBesideASelectorIsReported) {
  const auto decoded =
      DecodeRequest(R"({"gameServerSelectors": [{}], "ticket": 1})", Encoding::kJson);
  EXPECT_THAT(Must(decoded).ignored_fields, testing::ElementsAre("ticket"));
}

TEST(AllocatorRequest, AnnotationsStandInForHeaders) {
  const auto request = RequestIn(
      R"({"metadata": {"annotations": {"scrim.dev/wait": "3s", "scrim.dev/idempotency-key": "k"}}})");
  EXPECT_EQ(request.wait, 3s);
  EXPECT_EQ(request.idempotency_key, "k");
}

TEST(AllocatorRequest, NewerFieldsOverrideOlderOnes) {
  const std::string older = R"("metaPatch": {"labels": {"a": "b"}},
      "requiredGameServerSelector": {"gameServerState": "ALLOCATED"},
      "preferredGameServerSelectors": [{}])";
  const auto old_form = RequestIn("{" + older + "}");
  ASSERT_EQ(old_form.selectors.size(), 2U);
  EXPECT_EQ(old_form.selectors[1].state, model::GameServerState::kAllocated);
  EXPECT_EQ(old_form.patch.labels.size(), 1U);
  const auto both = RequestIn("{" + older + R"(, "metadata": {}, "gameServerSelectors": [{}]})");
  EXPECT_EQ(both.selectors.size(), 1U);
  EXPECT_THAT(both.patch.labels, testing::IsEmpty());
}

TEST(AllocatorRequest, EnumsAndNumbersComeInEitherForm) {
  const auto request = RequestIn(R"({"scheduling": 1, "priorities": [{"key": "a", "order": 1}],
      "gameServerSelectors": [{"matchExpressions": [{"key": "a", "operator": "Exists"}],
                               "counters": {"rooms": {"minCount": "2", "maxCount": 3}}}],
      "counters": {"rooms": {"action": "Decrement", "amount": "4", "capacity": 0}},
      "lists": {"guests": {"addValues": ["ann"]}}})");
  EXPECT_EQ(request.scheduling, model::Scheduling::kDistributed);
  EXPECT_TRUE(request.priorities.at(0).descending);
  EXPECT_EQ(request.selectors[0].counters.at("rooms").count.min, 2);
  EXPECT_EQ(request.counters.at("rooms").change, -4);
  EXPECT_EQ(request.counters.at("rooms").capacity, 0);
  EXPECT_EQ(request.lists.at("guests").capacity, std::nullopt);
}

class AllocatorService : public testing::Test, protected ApiServerFixture {
 protected:
  AllocatorService() : ApiServerFixture(1, 0) { allocator.Start(servers, nodes); }

  http::Response Post(const http::Request& request, int unallocated_status = 429) {
    allocator_service::Service service(
        env().log, allocator,
        {allocator_service::CodeOfUnallocatedStatus(unallocated_status), [] { return true; }});
    runtime.RunFor(1s);
    std::optional<http::Response> answer;
    const Handle call = service.Serve(request).Await(
        runtime, [&answer](http::Response given) { answer = std::move(given); });
    while (!answer) runtime.RunOnce(Time::max());
    return *answer;
  }

  std::pair<int, int> CodesOf(const http::Request& request, int unallocated_status = 429) {
    const http::Response response = Post(request, unallocated_status);
    return {response.status, MustParse(response.body)["code"].number_or(0)};
  }

  const http::Request any{"POST", "/gameserverallocation", "", {}, R"({"namespace": "default"})"};
  model::FeatureGates gates;
  kube::Informer<model::GameServer> servers{
      env(), api, {{model::kGameServers}}, model::ReadGameServer};
  kube::Informer<model::Node> nodes{env(), api, {{kube::kNodes}}, model::ReadNode};
  allocation::Allocator allocator{env(), api, gates};
};

TEST_F(AllocatorService, ReplyHasEmptyFieldsAndNumbersAsStrings) {
  AddServer("a",
            Yaml("status: {ports: [{name: game, port: 7000}], counters: {rooms: {capacity: 3}}}"));
  Json reply = MustParse(Post(any).body);
  reply["metadata"].erase("annotations");
  EXPECT_EQ(reply, Yaml(R"({gameServerName: a, nodeName: node, address: 10.0.0.1, addresses: [],
      ports: [{name: game, port: 7000}], source: local, metadata: {labels: {}},
      counters: {rooms: {count: "0", capacity: "3"}}, lists: {}})"));
}

TEST_F(AllocatorService, EachOutcomeHasItsCodes) {
  EXPECT_EQ(CodesOf(any), std::pair(429, 8));
  EXPECT_EQ(CodesOf({"POST", any.path}), std::pair(429, 8));
  EXPECT_EQ(CodesOf({"POST", any.path, "", {}, "{"}), std::pair(400, 3));
  EXPECT_EQ(CodesOf({"POST", any.path, "", {{"scrim-wait", "1h"}}, any.body}), std::pair(400, 3));
  EXPECT_EQ(CodesOf({"POST", "/"}), std::pair(404, 5));
  EXPECT_EQ(CodesOf({"GET", any.path}), std::pair(501, 12));
  AddServer("a");
  runtime.RunFor(1s);
  SetFault(faults.down, 1);
  EXPECT_EQ(CodesOf(any), std::pair(504, 4));
  allocator.Drain([] {});
  EXPECT_EQ(CodesOf(any), std::pair(503, 14));
}

TEST_F(AllocatorService, FlagSetsTheCodesOfARefusal) {
  for (const auto& [flag, codes] : std::map<int, std::pair<int, int>>{{200, {200, 0}},
                                                                      {400, {400, 3}},
                                                                      {401, {401, 16}},
                                                                      {403, {403, 7}},
                                                                      {404, {404, 5}},
                                                                      {409, {409, 6}},
                                                                      {418, {429, 8}},
                                                                      {422, {400, 3}},
                                                                      {499, {499, 1}},
                                                                      {500, {500, 13}},
                                                                      {501, {501, 12}},
                                                                      {503, {503, 14}},
                                                                      {504, {504, 4}}})
    EXPECT_EQ(CodesOf(any, flag), codes) << flag;
}

TEST(AllocatorCertificates, NoClientCaIsAnErrorAndNeverOpensTheService) {
  const Tls tls = MakeTls("allocator");
  fakes::MemoryFiles files({{"/home/allocator/tls/tls.crt", tls.certificate},
                            {"/home/allocator/tls/tls.key", tls.key},
                            {"/home/allocator/client-ca/empty.crt", ""},
                            {"/home/allocator/client-ca/other.txt", tls.ca}});
  EXPECT_THAT(ErrorOf(app::AllocatorCertificates::Load({}, files)), HasSubstr("has no *.crt"));
  Must(files.Write("/home/allocator/client-ca/ca.pem", tls.ca));
  EXPECT_THAT(Must(app::AllocatorCertificates::Load({}, files)).skipped_files,
              testing::ElementsAre(HasSubstr("empty.crt")));
  Must(files.Write("/home/allocator/tls/tls.key", MakeTls("other").key));
  EXPECT_THAT(ErrorOf(app::AllocatorCertificates::Load({}, files)), HasSubstr("does not belong"));
}

}  // namespace
}  // namespace scrim::tests
