#include "sdk/conformance.h"

#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

std::string TestNameOf(const Rpc& rpc) {
  if (rpc.kind == Rpc::Kind::kGet) return "gameserver";
  return rpc.kind == Rpc::Kind::kWatch ? "watch" : Lowercase(rpc.name);
}

/// `server` is as the call left it.
bool HasAgreedArguments(const std::string& name, const Message& request,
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

std::string Lacking(const std::set<std::string>& wanted, const std::set<std::string>& had) {
  Strings lacking;
  std::ranges::set_difference(wanted, had, std::back_inserter(lacking));
  return lacking.empty() ? "none" : Join(lacking);
}

}  // namespace

Strings Conformance::Names() {
  Strings names{"setcountcounter", "setcapacitycounter"};
  for (const Rpc& rpc : AllRpcs()) names.push_back(TestNameOf(rpc));
  return names;
}

Conformance::Conformance(Service& service, const Record& record, const Strings& expected)
    : record_(record),
      expected_(expected.begin(), expected.end()),
      calls_(
          service.OnCall([this](const Rpc& rpc, const Message& request) { Note(rpc, request); })) {}

void Conformance::Note(const Rpc& rpc, const Message& request) {
  const std::string name = TestNameOf(rpc);
  if (const auto* call = dynamic_cast<const beta::UpdateCounterRequest*>(&request)) {
    const beta::CounterUpdateRequest& update = call->counterupdaterequest();
    if (update.has_capacity()) seen_.insert("setcapacitycounter");
    if (update.has_count()) seen_.insert("setcountcounter");
    if (update.countdiff() != 0) seen_.insert(name);
  } else if (HasAgreedArguments(name, request, record_.stored())) {
    seen_.insert(name);
  }
}

Result<void> Conformance::Check() const {
  if (seen_ == expected_) return {};
  return Fail("the calls are not those of --test; missing: {}; not expected: {}",
              Lacking(expected_, seen_), Lacking(seen_, expected_));
}

}  // namespace scrim::sdk
