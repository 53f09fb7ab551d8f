#include "sdk/local_record.h"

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

rpc::Outcome<void> LocalRecord::Request(model::State state, Duration span) {
  server_.status.state = state == model::State::kRequestReady ? model::State::kReady : state;
  reservation_ = {};
  if (span > 0s) reservation_ = runtime_.After(span, [this] { Request(model::State::kReady, 0s); });
  AnnounceChange();
  return {};
}

Handle LocalRecord::AwaitState(std::function<void(const rpc::Outcome<void>&)> done) {
  done({});
  return {};
}

rpc::Outcome<void> LocalRecord::Edit(const Edits& edits) {
  edits.ApplyTo(server_);
  AnnounceChange();
  return {};
}

void LocalRecord::Replace(model::GameServer server) {
  server_ = std::move(server);
  reservation_ = {};
  AnnounceChange();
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
          .status = {.state = model::State::kReady,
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
    if (server) return Fail("{}: there must be only one GameServer", document.Place());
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
