#include "contract.h"
#include "model/game_server_patch.h"

namespace scrim::tests {
namespace {

using model::kGameServers;

TEST_F(Contract, GameServerSchemaPrunesAndDefaults) {
  Json made = Create(kGameServers, "a", R"(
    unknown: 1
    spec: {template: {any: {thing: 1}, spec: {hostname: a}}, unknown: 1, container: null, ports: null,
           counters: {rooms: {}}, lists: {guests: {}}}
    status: {state: Ready})");
  EXPECT_EQ(made["spec"], Yaml(R"(
    {template: {spec: {hostname: a}}, ports: null, immutableReplicas: 1,
     counters: {rooms: {count: 0, capacity: 1000}}, lists: {guests: {capacity: 1000, values: []}}})"));
  EXPECT_EQ(made["status"], Yaml("{state: Ready, immutableReplicas: 1}"));
  EXPECT_FALSE(made.contains("unknown"));
}

TEST_F(Contract, GameServerSchemaRefusesWhatAgonessDoes) {
  EXPECT_EQ(Code(TryCreate(kGameServers, "bad", "spec: {}")), 422);
  for (const std::string field :
       {"container: Game", "scheduling: Tight", "ports: [{hostPort: 0}]",
        "ports: [{protocol: SCTP}]", "health: {disabled: 1}", "counters: {a: {count: -1}}",
        "lists: {a: {capacity: 1001}}", "lists: {a: {values: [x, x]}}", "immutableReplicas: 2"}) {
    EXPECT_EQ(Code(TryCreate(kGameServers, "bad", "spec: {template: {}, " + field + "}")), 422)
        << field;
  }
}

TEST_F(Contract, GameServerPatchTellsAConflictFromAnInvalidObject) {
  const model::GameServer before =
      Must(Decode(Create(kGameServers, "a", "spec: {template: {}}"), model::ReadGameServer));
  model::GameServer after = before;
  after.labels["a"] = "not valid";
  EXPECT_EQ(Code(Send(model::PatchGameServer(before, after))), 422);

  after.labels["a"] = "b";
  after.status = {.state = model::GameServerState::kReserved,
                  .node = "n",
                  .address = "10.0.0.1",
                  .addresses = {{"PodIP", "10.0.0.2"}},
                  .ports = {{"game", 7000}},
                  .reserved_until = ParseTime("2030-01-01T00:00:00.25Z"),
                  .players = {{2, {"ann"}}},
                  .counters = {{"rooms", {1, 2}}},
                  .lists = {{"guests", {3, {"bo"}}}}};
  const Json written = Must(Send(model::PatchGameServer(before, after)));
  EXPECT_TRUE(Must(Decode(written, model::ReadGameServer)).status == after.status) << written;
  EXPECT_EQ(Code(Send(model::PatchGameServer(before, after))), 409);
  EXPECT_EQ(Code(Send(model::PatchGameServer(before, before))), 409);
}

}  // namespace
}  // namespace scrim::tests
