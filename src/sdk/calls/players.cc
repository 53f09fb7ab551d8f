#include <algorithm>

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

model::Players PlayersOf(const Record& record) {
  return record.expected().status.players.value_or(model::Players());
}

alpha::Bool BoolOf(bool value) {
  alpha::Bool answer;
  answer.set_bool_(value);
  return answer;
}

alpha::Count CountOf(std::int64_t value) {
  alpha::Count answer;
  answer.set_count(value);
  return answer;
}

}  // namespace

Outcome<alpha::Bool> PlayerConnect(Record& record, const alpha::PlayerID& request) {
  model::Players players = PlayersOf(record);
  if (std::ranges::count(players.ids, request.playerid()) > 0) return BoolOf(false);
  if (std::ssize(players.ids) >= players.capacity)
    return rpc::Refuse(rpc::Code::kUnknown, "the players are at capacity, which is {}",
                       players.capacity);
  players.ids.push_back(request.playerid());
  RETURN_IF_ERROR(Submit(record, {.players = std::move(players)}));
  return BoolOf(true);
}

Outcome<alpha::Bool> PlayerDisconnect(Record& record, const alpha::PlayerID& request) {
  model::Players players = PlayersOf(record);
  if (std::erase(players.ids, request.playerid()) == 0) return BoolOf(false);
  RETURN_IF_ERROR(Submit(record, {.players = std::move(players)}));
  return BoolOf(true);
}

Outcome<alpha::Bool> IsPlayerConnected(Record& record, const alpha::PlayerID& request) {
  return BoolOf(std::ranges::count(PlayersOf(record).ids, request.playerid()) > 0);
}

Outcome<alpha::PlayerIDList> GetConnectedPlayers(Record& record, const alpha::Empty& /*request*/) {
  const model::Players players = PlayersOf(record);
  alpha::PlayerIDList answer;
  answer.mutable_list()->Add(players.ids.begin(), players.ids.end());
  return answer;
}

Outcome<alpha::Count> GetPlayerCount(Record& record, const alpha::Empty& /*request*/) {
  return CountOf(std::ssize(PlayersOf(record).ids));
}

Outcome<alpha::Count> GetPlayerCapacity(Record& record, const alpha::Empty& /*request*/) {
  return CountOf(PlayersOf(record).capacity);
}

Outcome<alpha::Empty> SetPlayerCapacity(Record& record, const alpha::Count& request) {
  if (request.count() < 0)
    return rpc::Refuse(rpc::Code::kUnknown, "out of range. The capacity {} is below 0",
                       request.count());
  RETURN_IF_ERROR(Submit(record, {.players = {{request.count(), PlayersOf(record).ids}}}));
  return {};
}

}  // namespace scrim::sdk
