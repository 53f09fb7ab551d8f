#include "sdk/local_game_server_store.h"

#include "base/yaml/document.h"

namespace scrim::sdk {
namespace {

model::GameServer ReadLocalObject(const Field& object) {
  if (!object.json().is_object()) object.Invalid("must be a GameServer, which is a map");
  object["kind"].Choice<int>({"GameServer"});
  object["apiVersion"].Choice<int>({"agones.dev/v1", "stable.agones.dev/v1alpha1"});
  object.AllowOnly({"apiVersion", "kind", "metadata", "spec", "status"});
  model::GameServer server = model::ReadGameServer(object);
  server.status.counters.insert(server.spec.counters.begin(), server.spec.counters.end());
  server.status.lists.insert(server.spec.lists.begin(), server.spec.lists.end());
  if (!server.status.players && server.spec.player_capacity)
    server.status.players = {.capacity = *server.spec.player_capacity};
  return server;
}

}  // namespace

rpc::StatusOr<void> LocalGameServerStore::RequestState(model::GameServerState state,
                                                       Duration reserve_duration) {
  server_.status.state =
      state == model::GameServerState::kRequestReady ? model::GameServerState::kReady : state;
  reservation_end_ = {};
  if (reserve_duration > 0s)
    reservation_end_ = runtime_.After(reserve_duration,
                                      [this] { RequestState(model::GameServerState::kReady, 0s); });
  NotifyChanged();
  return {};
}

Future<rpc::StatusOr<void>> LocalGameServerStore::AwaitState() { return {}; }

rpc::StatusOr<void> LocalGameServerStore::AcceptEdits(const GameServerEdits& edits) {
  edits.ApplyTo(server_);
  NotifyChanged();
  return {};
}

void LocalGameServerStore::Replace(model::GameServer server) {
  server_ = std::move(server);
  reservation_end_ = {};
  NotifyChanged();
}

model::GameServer DefaultLocalServer(Time now) {
  return {.meta = {.key = {"default", "local"}, .uid = "1234", .resource_version = "v1"},
          .generation = 1,
          .created = now,
          .labels = {{"islocal", "true"}},
          .annotations = {{"annotation", "true"}},
          .spec = {.health = {.initial_delay_seconds = 10,
                              .period_seconds = 3,
                              .failure_threshold = 5}},
          .status = {.state = model::GameServerState::kReady,
                     .address = "127.0.0.1",
                     .ports = {{"default", 7777}},
                     .counters = {{"rooms", {.count = 1, .capacity = 10}}},
                     .lists = {{"players", {100, {"test0", "test1", "test2"}}}}}};
}

Result<model::GameServer> ReadLocalServer(const std::string& path, std::string text) {
  std::optional<model::GameServer> server;
  std::optional<Error> other_kind;
  const auto take = [&](const Document& document) -> Result<void> {
    Result<model::GameServer> read = document.As(ReadLocalObject);
    if (const std::string& kind = StringAt(document.json, {"kind"});
        !kind.empty() && kind != "GameServer") {
      other_kind = read.error();
      return {};
    }
    if (server) return Fail("{}: there must be only one GameServer", document.Location());
    ASSIGN_OR_RETURN(server, std::move(read));
    return {};
  };
  RETURN_IF_ERROR(ReadDocuments(path, std::move(text), {.document = take}));
  if (!server)
    return tl::unexpected(
        other_kind.value_or(Error{path + ": the file is empty; it must hold a GameServer"}));
  return *server;
}

}  // namespace scrim::sdk
