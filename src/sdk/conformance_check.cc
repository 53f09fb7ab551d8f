#include "sdk/conformance_check.h"

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

std::string TestNameOf(const Rpc& rpc) {
  if (rpc.call_type == Rpc::CallType::kGet) return "gameserver";
  return rpc.call_type == Rpc::CallType::kWatch ? "watch" : Lowercase(rpc.name);
}

/// `server` is the object after the call.
bool HasConformanceArguments(const std::string& name, const Message& request,
                             const model::GameServer& server) {
  if (const auto* pair = dynamic_cast<const stable::KeyValue*>(&request)) {
    const std::string created =
        std::to_string(server.created.value_or(Time()).time_since_epoch() / 1s);
    return pair->value() == (name == "setlabel" ? created : server.meta.uid);
  }
  const auto* player = dynamic_cast<const alpha::PlayerID*>(&request);
  if (player == nullptr) return true;
  const std::string connected = Join(server.status.players.value_or(model::Players()).ids, ",");
  if (name == "isplayerconnected") return connected == player->playerid();
  return connected == (name == "playerconnect" ? "1234" : "");
}

std::string DescribeMissing(const std::set<std::string>& wanted, const std::set<std::string>& had) {
  Strings lacking;
  std::ranges::set_difference(wanted, had, std::back_inserter(lacking));
  return lacking.empty() ? "none" : Join(lacking);
}

}  // namespace

Strings ConformanceCheck::CallNames() {
  Strings names{"setcountcounter", "setcapacitycounter"};
  for (const Rpc& rpc : AllRpcs()) names.push_back(TestNameOf(rpc));
  return names;
}

ConformanceCheck::ConformanceCheck(SdkService& service, const GameServerStore& store,
                                   const Strings& expected)
    : store_(store),
      expected_(expected.begin(), expected.end()),
      calls_(service.OnCall(
          [this](const Rpc& rpc, const Message& request) { RecordCall(rpc, request); })) {}

void ConformanceCheck::RecordCall(const Rpc& rpc, const Message& request) {
  const std::string name = TestNameOf(rpc);
  if (const auto* call = dynamic_cast<const beta::UpdateCounterRequest*>(&request)) {
    const beta::CounterUpdateRequest& update = call->counterupdaterequest();
    if (update.has_capacity()) seen_.insert("setcapacitycounter");
    if (update.has_count()) seen_.insert("setcountcounter");
    if (update.countdiff() != 0) seen_.insert(name);
  } else if (HasConformanceArguments(name, request, store_.stored())) {
    seen_.insert(name);
  }
}

Result<void> ConformanceCheck::Check() const {
  if (seen_ == expected_) return {};
  return Fail("the calls are not those of --test; missing: {}; not expected: {}",
              DescribeMissing(expected_, seen_), DescribeMissing(seen_, expected_));
}

}  // namespace scrim::sdk
