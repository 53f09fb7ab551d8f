#include "sdk/rpcs.h"

#include "sdk/calls/calls.h"
#include "sdk/message_json.h"

namespace scrim::sdk {
namespace {

template <typename Request, typename Reply>
Rpc Unary(Rpc::FeatureStage stage, std::string_view name, std::string_view http_method,
          std::string_view route, StatusOr<Reply> (*call)(GameServerStore&, const Request&)) {
  const auto run = [call](GameServerStore& store, const Message& request,
                          WireFormat format) -> StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Reply reply, call(store, static_cast<const Request&>(request)));
    return format == WireFormat::kJson ? Dump(MessageToJson(reply)) : reply.SerializeAsString();
  };
  return {stage, name, http_method, route, Rpc::CallType::kUnary, &Request::default_instance(),
          run};
}

// The reply waits for the write, since a scale-down spares a server only once its state is stored.
Rpc AwaitingState(Rpc rpc) {
  rpc.awaits_state = true;
  return rpc;
}

}  // namespace

const std::vector<Rpc>& AllRpcs() {
  using enum Rpc::FeatureStage;
  using enum Rpc::CallType;
  const Message* empty = &stable::Empty::default_instance();
  static const std::vector<Rpc> kRpcs{
      {kStable, "Health", "POST", "/health", kHealth, empty},
      {kStable, "GetGameServer", "GET", "/gameserver", kGet, empty},
      {kStable, "WatchGameServer", "GET", "/watch/gameserver", kWatch, empty},
      Unary(kStable, "Ready", "POST", "/ready", Ready),
      AwaitingState(Unary(kStable, "Reserve", "POST", "/reserve", Reserve)),
      AwaitingState(Unary(kStable, "Allocate", "POST", "/allocate", Allocate)),
      Unary(kStable, "Shutdown", "POST", "/shutdown", Shutdown),
      Unary(kStable, "SetLabel", "PUT", "/metadata/label", SetLabel),
      Unary(kStable, "SetAnnotation", "PUT", "/metadata/annotation", SetAnnotation),

      Unary(kBeta, "GetCounter", "GET", "/v1beta1/counters/{}", GetCounter),
      Unary(kBeta, "UpdateCounter", "PATCH", "/v1beta1/counters/{}", UpdateCounter),
      Unary(kBeta, "AddListValue", "POST", "/v1beta1/lists/{}:addValue", AddListValue),
      Unary(kBeta, "RemoveListValue", "POST", "/v1beta1/lists/{}:removeValue", RemoveListValue),
      Unary(kBeta, "GetList", "GET", "/v1beta1/lists/{}", GetList),
      Unary(kBeta, "UpdateList", "PATCH", "/v1beta1/lists/{}", UpdateList),

      Unary(kAlpha, "PlayerConnect", "POST", "/alpha/player/connect", PlayerConnect),
      Unary(kAlpha, "PlayerDisconnect", "POST", "/alpha/player/disconnect", PlayerDisconnect),
      Unary(kAlpha, "IsPlayerConnected", "GET", "/alpha/player/connected/{}", IsPlayerConnected),
      Unary(kAlpha, "GetConnectedPlayers", "GET", "/alpha/player/connected", GetConnectedPlayers),
      Unary(kAlpha, "GetPlayerCount", "GET", "/alpha/player/count", GetPlayerCount),
      Unary(kAlpha, "GetPlayerCapacity", "GET", "/alpha/player/capacity", GetPlayerCapacity),
      Unary(kAlpha, "SetPlayerCapacity", "PUT", "/alpha/player/capacity", SetPlayerCapacity),
  };
  return kRpcs;
}

Message& RestBodyOf(Message& request) {
  const auto& type = *request.GetDescriptor();
  const bool wraps = type.field_count() > 0 && type.field(0)->message_type() != nullptr;
  return wraps ? *request.GetReflection()->MutableMessage(&request, type.field(0)) : request;
}

}  // namespace scrim::sdk
