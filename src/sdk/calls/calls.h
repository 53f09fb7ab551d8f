#pragma once

#include "agones/alpha.pb.h"
#include "agones/beta.pb.h"
#include "agones/sdk.pb.h"
#include "sdk/game_server_store.h"

// The SDK's unary calls. As in Agones, a call that the server's current state does not allow gets
// UNKNOWN, with a message that starts with `not found.`, `out of range.` or `already exists.`.
namespace scrim::sdk {

namespace stable = agones::dev::sdk;
namespace beta = agones::dev::sdk::beta;
namespace alpha = agones::dev::sdk::alpha;

using rpc::StatusOr;

StatusOr<stable::Empty> Ready(GameServerStore& store, const stable::Empty& request);
StatusOr<stable::Empty> Reserve(GameServerStore& store, const stable::Duration& request);
StatusOr<stable::Empty> Allocate(GameServerStore& store, const stable::Empty& request);
StatusOr<stable::Empty> Shutdown(GameServerStore& store, const stable::Empty& request);
StatusOr<stable::Empty> SetLabel(GameServerStore& store, const stable::KeyValue& request);
StatusOr<stable::Empty> SetAnnotation(GameServerStore& store, const stable::KeyValue& request);

StatusOr<beta::Counter> GetCounter(GameServerStore& store, const beta::GetCounterRequest& request);
StatusOr<beta::Counter> UpdateCounter(GameServerStore& store,
                                      const beta::UpdateCounterRequest& request);
StatusOr<beta::List> GetList(GameServerStore& store, const beta::GetListRequest& request);
StatusOr<beta::List> UpdateList(GameServerStore& store, const beta::UpdateListRequest& request);
StatusOr<beta::List> AddListValue(GameServerStore& store, const beta::AddListValueRequest& request);
StatusOr<beta::List> RemoveListValue(GameServerStore& store,
                                     const beta::RemoveListValueRequest& request);

StatusOr<alpha::Bool> PlayerConnect(GameServerStore& store, const alpha::PlayerID& request);
StatusOr<alpha::Bool> PlayerDisconnect(GameServerStore& store, const alpha::PlayerID& request);
StatusOr<alpha::Bool> IsPlayerConnected(GameServerStore& store, const alpha::PlayerID& request);
StatusOr<alpha::PlayerIDList> GetConnectedPlayers(GameServerStore& store,
                                                  const alpha::Empty& request);
StatusOr<alpha::Count> GetPlayerCount(GameServerStore& store, const alpha::Empty& request);
StatusOr<alpha::Count> GetPlayerCapacity(GameServerStore& store, const alpha::Empty& request);
StatusOr<alpha::Empty> SetPlayerCapacity(GameServerStore& store, const alpha::Count& request);

}  // namespace scrim::sdk
