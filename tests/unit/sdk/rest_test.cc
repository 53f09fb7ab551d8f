#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Rest : public testing::Test, protected SidecarFixture {
 protected:
  Rest() { Start({"--local", "--legacy-ports"}); }

  /// The HTTP status, the gRPC code and the message.
  std::string ErrorSummary(const std::string& line, const std::string& body = "") {
    RestResponse answer = Call(line, body);
    EXPECT_EQ(answer.body["details"], Json::array()) << line << body;
    return fmt::format("{}/{} {}", answer.status, Dump(answer.body["code"]),
                       StringAt(answer.body, {"message"}));
  }
};

TEST_F(Rest, GameServerHasAgonessSpelling) {
  EXPECT_EQ(Call("GET /gameserver").body, Yaml(R"(
    object_meta: {name: local, namespace: default, uid: '1234', resource_version: v1, generation: '1',
                  creation_timestamp: '1893456000', deletion_timestamp: '0',
                  labels: {islocal: 'true'}, annotations: {annotation: 'true'}}
    spec: {health: {disabled: false, period_seconds: 3, failure_threshold: 5, initial_delay_seconds: 10}}
    status:
      state: Ready
      address: 127.0.0.1
      addresses: []
      ports: [{name: default, port: 7777}]
      players: null
      counters: {rooms: {count: '1', capacity: '10'}}
      lists: {players: {capacity: '100', values: [test0, test1, test2]}})"));
}

TEST_F(Rest, LegacyPortSpeaksAsIn2018) {
  EXPECT_EQ(Call("PUT /metadata/label", R"({"key":"a","value":"b"})", 59358).status, 200);
  Json old = Call("GET /gameserver", "", 59358).body;
  EXPECT_EQ(old["object_meta"]["labels"], Yaml("{islocal: 'true', stable.agones.dev/sdk-a: b}"));
  EXPECT_EQ(
      old["spec"]["health"],
      Yaml("{Disabled: false, PeriodSeconds: 3, FailureThreshold: 5, InitialDelaySeconds: 10}"));
  EXPECT_EQ(Call("GET /gameserver").body["object_meta"]["labels"]["agones.dev/sdk-a"], "b");
  Start({"--local"});
  EXPECT_EQ(Call("GET /gameserver", "", 59358).status, 0);
}

TEST_F(Rest, WrongPathsAndMethodsHaveAgonessCodes) {
  EXPECT_EQ(ErrorSummary("GET /nothing"), "404/5 Not Found");
  EXPECT_EQ(ErrorSummary("GET /v1beta1/counters/a/b"), "404/5 Not Found");
  EXPECT_EQ(ErrorSummary("GET /ready"), "501/12 Method Not Allowed");
  EXPECT_EQ(ErrorSummary("POST /gameserver"), "501/12 Method Not Allowed");
  EXPECT_EQ(ErrorSummary("GET /alpha/player/count"), "500/2 PlayerTracking not enabled");
  const StringMap form{{"content-type", "application/x-www-form-urlencoded"}};
  EXPECT_EQ(SendAtOnce(9358, {"POST", "/gameserver", "", form})->status, 200);
  Start({"--local", "--feature-gates=CountsAndLists=false&NoSuchGate=true"});
  EXPECT_EQ(ErrorSummary("GET /v1beta1/lists/players"), "500/2 CountsAndLists not enabled");
}

TEST_F(Rest, MalformedBodiesGet400) {
  for (const std::string& body :
       Strings{"{", "[]", "null", "7", "{} {}", R"({"seconds":"soon"})", R"({"seconds":1.5})",
               R"({"seconds":9223372036854775808})", R"({"seconds":1e999})", R"({"seconds":[1]})",
               "{\"a\":\"\xff\"}", std::string(100'000, '[') + std::string(100'000, ']')}) {
    EXPECT_THAT(ErrorSummary("POST /reserve", body), StartsWith("400/3")) << body.substr(0, 40);
  }
  EXPECT_THAT(ErrorSummary("PUT /metadata/label", R"({"key":7})"),
              StartsWith("400/3 key: must be a string"));
  EXPECT_THAT(ErrorSummary("GET /v1beta1/lists/%zz"), StartsWith("400/3"));
  EXPECT_THAT(ErrorSummary("GET /v1beta1/lists/%ff"), StartsWith("400/3"));
  EXPECT_EQ(Call("GET /gameserver").body["status"]["state"], "Ready");
}

TEST_F(Rest, HealthTakesSeveralObjectsButNoEmptyBody) {
  EXPECT_EQ(Call("POST /health", "{} {}\n{}").body, Json::object());
  EXPECT_EQ(Call("POST /health", std::string("{}\0", 3)).status, 200);
  EXPECT_EQ(Call("POST /health").status, 400);
  EXPECT_THAT(ErrorSummary("POST /health", "{} {"), StartsWith("400/3"));
  EXPECT_EQ(Call("POST /ready").body, Json::object());
}

TEST_F(Rest, CounterTellsZeroFromAbsentAndStaysInRange) {
  const std::string line = "PATCH /v1beta1/counters/rooms";
  const auto count = [&](const std::string& body) { return Call(line, body).body["count"]; };
  EXPECT_EQ(count(R"({"countDiff":"2"})"), "3");
  EXPECT_EQ(count(R"({"countDiff":1.0,"count":null})"), "4");
  EXPECT_EQ(count(R"({"count_diff":1})"), "4");
  EXPECT_EQ(count(R"({"capacity":2})"), "2");
  EXPECT_EQ(count(R"({"count":0})"), "0");
  for (const char* bad : {R"({"countDiff":-1})", R"({"countDiff":"9223372036854775807"})",
                          R"({"count":3})", R"({"capacity":-1})"}) {
    EXPECT_THAT(ErrorSummary(line, bad), StartsWith("500/2 out of range.")) << bad;
  }
  EXPECT_THAT(ErrorSummary("GET /v1beta1/counters/none"), StartsWith("500/2 not found."));
}

TEST_F(Rest, ListPatchTakesItsMaskFromTheBodyOrTheQuery) {
  const std::string line = "PATCH /v1beta1/lists/players";
  EXPECT_EQ(Call(line, "{}").body["capacity"], "100");
  EXPECT_EQ(Call(line, R"({"capacity":2})").body,
            Yaml("{name: players, capacity: '2', values: [test0, test1]}"));
  EXPECT_EQ(Call(line + "?updateMask=values", R"({"capacity":9,"values":["b","b","a"]})").body,
            Yaml("{name: players, capacity: '2', values: [b, a]}"));
  EXPECT_EQ(Call(line + "?update_mask=values", "{}").body["values"], Json::array());
  EXPECT_THAT(ErrorSummary(line, R"({"size":2})"), StartsWith("400/3"));
  EXPECT_THAT(ErrorSummary(line + "?updateMask=size", "{}"), StartsWith("500/2 invalid argument."));
  EXPECT_THAT(ErrorSummary(line, R"({"capacity":1001})"), StartsWith("500/2 out of range."));
}

TEST_F(Rest, ListRefusesRepeatsAndOverflow) {
  const std::string list = "POST /v1beta1/lists/players";
  EXPECT_THAT(ErrorSummary(list + ":addValue", R"({"value":"test0"})"),
              StartsWith("500/2 already exists."));
  EXPECT_THAT(ErrorSummary(list + "%3AremoveValue", R"({"value":"x"})"),
              StartsWith("500/2 not found."));
  Call("PATCH /v1beta1/lists/players", R"({"capacity":3})");
  EXPECT_THAT(ErrorSummary(list + ":addValue", R"({"value":"x"})"),
              StartsWith("500/2 out of range."));
}

TEST_F(Rest, PlayersAreTrackedBehindTheirGate) {
  Start({"--local"}, {{"FEATURE_GATES", "PlayerTracking=true"}});
  const std::string player = R"({"playerID":"a b"})";
  EXPECT_THAT(ErrorSummary("POST /alpha/player/connect", player), HasSubstr("at capacity"));
  Call("PUT /alpha/player/capacity", R"({"count":1})");
  EXPECT_EQ(Call("POST /alpha/player/connect", player).body["bool"], true);
  EXPECT_EQ(Call("POST /alpha/player/connect", player).body["bool"], false);
  EXPECT_EQ(Call("GET /alpha/player/connected/a%20b").body["bool"], true);
  EXPECT_EQ(Call("GET /alpha/player/connected").body, Yaml("list: [a b]"));
  EXPECT_EQ(Call("GET /gameserver").body["status"]["players"],
            Yaml("{count: '1', capacity: '1', ids: [a b]}"));
  EXPECT_EQ(Call("POST /alpha/player/disconnect", player).body["bool"], true);
  EXPECT_EQ(Call("GET /alpha/player/count").body["count"], "0");
}

TEST_F(Rest, ObjectCannotOutgrowWhatKubernetesStores) {
  const auto pair = [](const std::string& key, std::size_t size) {
    return Dump({{"key", key}, {"value", std::string(size, 'x')}});
  };
  EXPECT_EQ(Call("PUT /metadata/annotation", pair("a", 200'000)).status, 200);
  EXPECT_THAT(ErrorSummary("PUT /metadata/annotation", pair("b", 100'000)), HasSubstr("255 KiB"));
  EXPECT_THAT(ErrorSummary("POST /v1beta1/lists/players:addValue", pair("", 900'000)),
              StartsWith("429/8"));
}

TEST_F(Rest, WatcherThatStopsReadingSkipsVersionsAndGetsTheNewest) {
  const auto stuck = Watch();
  const auto live = Watch();
  std::size_t seen = 0;
  for (int i = 0; i < 100; ++i) {
    Call("PUT /metadata/annotation",
         Dump({{"key", "a"}, {"value", std::to_string(i) + std::string(100'000, 'x')}}));
    seen += ReadQueuedServers(*live).size();
  }
  EXPECT_EQ(seen, 101);
  const std::vector<Json> late = ReadQueuedServers(*stuck);
  EXPECT_LE(late.size(), 11);
  EXPECT_EQ(late.back(), Call("GET /gameserver").body);
}

TEST_F(Rest, WatchesAreLimitedAndOtherCallsGoOn) {
  std::vector<std::shared_ptr<MessageStream>> watches(512);
  for (auto& watch : watches) watch = Watch();
  EXPECT_THAT(ErrorSummary("GET /watch/gameserver"), StartsWith("429/8"));
  EXPECT_EQ(Call("POST /ready").status, 200);
  watches.pop_back();
  EXPECT_NE(Watch(), nullptr);
}

}  // namespace
}  // namespace scrim::tests
