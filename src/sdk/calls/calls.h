#pragma once

#include "agones/alpha.pb.h"
#include "agones/beta.pb.h"
#include "agones/sdk.pb.h"
#include "sdk/record.h"

// What each unary call does to a Record. As in Agones, a call that the state refuses gets UNKNOWN,
// with a message that starts with `not found.`, `out of range.` or `already exists.`.
namespace scrim::sdk {

namespace stable = agones::dev::sdk;
namespace beta = agones::dev::sdk::beta;
namespace alpha = agones::dev::sdk::alpha;

using rpc::Outcome;

/// Of labels, annotations, list values and player ids together. etcd takes 1.5 MiB an object.
inline constexpr std::size_t kMaxServerBytes = 1 << 20;

/// Passes the edits on, unless they would make the object too large to store.
Outcome<void> Submit(Record& record, const Edits& edits);

Outcome<stable::Empty> Ready(Record& record, const stable::Empty& request);
Outcome<stable::Empty> Reserve(Record& record, const stable::Duration& request);
Outcome<stable::Empty> Allocate(Record& record, const stable::Empty& request);
Outcome<stable::Empty> Shutdown(Record& record, const stable::Empty& request);
Outcome<stable::Empty> SetLabel(Record& record, const stable::KeyValue& request);
Outcome<stable::Empty> SetAnnotation(Record& record, const stable::KeyValue& request);

Outcome<beta::Counter> GetCounter(Record& record, const beta::GetCounterRequest& request);
Outcome<beta::Counter> UpdateCounter(Record& record, const beta::UpdateCounterRequest& request);
Outcome<beta::List> GetList(Record& record, const beta::GetListRequest& request);
Outcome<beta::List> UpdateList(Record& record, const beta::UpdateListRequest& request);
Outcome<beta::List> AddListValue(Record& record, const beta::AddListValueRequest& request);
Outcome<beta::List> RemoveListValue(Record& record, const beta::RemoveListValueRequest& request);

Outcome<alpha::Bool> PlayerConnect(Record& record, const alpha::PlayerID& request);
Outcome<alpha::Bool> PlayerDisconnect(Record& record, const alpha::PlayerID& request);
Outcome<alpha::Bool> IsPlayerConnected(Record& record, const alpha::PlayerID& request);
Outcome<alpha::PlayerIDList> GetConnectedPlayers(Record& record, const alpha::Empty& request);
Outcome<alpha::Count> GetPlayerCount(Record& record, const alpha::Empty& request);
Outcome<alpha::Count> GetPlayerCapacity(Record& record, const alpha::Empty& request);
Outcome<alpha::Empty> SetPlayerCapacity(Record& record, const alpha::Count& request);

}  // namespace scrim::sdk
