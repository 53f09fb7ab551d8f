#include <algorithm>

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

model::Players PlayersOf(const GameServerStore& store) {
  return store.with_pending_edits().status.players.value_or(model::Players());
}

alpha::Bool BoolOf(bool value) {
  alpha::Bool reply;
  reply.set_bool_(value);
  return reply;
}

alpha::Count CountOf(std::int64_t value) {
  alpha::Count reply;
  reply.set_count(value);
  return reply;
}

}  // namespace

StatusOr<alpha::Bool> PlayerConnect(GameServerStore& store, const alpha::PlayerID& request) {
  model::Players players = PlayersOf(store);
  if (std::ranges::count(players.ids, request.playerid()) > 0) return BoolOf(false);
  if (std::ssize(players.ids) >= players.capacity)
    return rpc::Refuse(rpc::Code::kUnknown, "the players are at capacity, which is {}",
                       players.capacity);
  players.ids.push_back(request.playerid());
  RETURN_IF_ERROR(store.Edit({.players = std::move(players)}));
  return BoolOf(true);
}

StatusOr<alpha::Bool> PlayerDisconnect(GameServerStore& store, const alpha::PlayerID& request) {
  model::Players players = PlayersOf(store);
  if (std::erase(players.ids, request.playerid()) == 0) return BoolOf(false);
  RETURN_IF_ERROR(store.Edit({.players = std::move(players)}));
  return BoolOf(true);
}

StatusOr<alpha::Bool> IsPlayerConnected(GameServerStore& store, const alpha::PlayerID& request) {
  return BoolOf(std::ranges::count(PlayersOf(store).ids, request.playerid()) > 0);
}

StatusOr<alpha::PlayerIDList> GetConnectedPlayers(GameServerStore& store,
                                                  const alpha::Empty& /*request*/) {
  const model::Players players = PlayersOf(store);
  alpha::PlayerIDList reply;
  reply.mutable_list()->Add(players.ids.begin(), players.ids.end());
  return reply;
}

StatusOr<alpha::Count> GetPlayerCount(GameServerStore& store, const alpha::Empty& /*request*/) {
  return CountOf(std::ssize(PlayersOf(store).ids));
}

StatusOr<alpha::Count> GetPlayerCapacity(GameServerStore& store, const alpha::Empty& /*request*/) {
  return CountOf(PlayersOf(store).capacity);
}

StatusOr<alpha::Empty> SetPlayerCapacity(GameServerStore& store, const alpha::Count& request) {
  if (request.count() < 0)
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The capacity {} is below 0",
                       request.count());
  RETURN_IF_ERROR(store.Edit({.players = {{request.count(), PlayersOf(store).ids}}}));
  return {};
}

}  // namespace scrim::sdk
