#include "sdk/sdk_service.h"

#include "sdk/message_json.h"

namespace scrim::sdk {

Future<rpc::StatusOr<rpc::Reply>> SdkService::Call(const Rpc& rpc, const Message& request,
                                                   Encoding encoding) {
  rpc::StatusOr<rpc::Reply> reply = RunIfEnabled(rpc, request, encoding);
  if (!reply || !rpc.awaits_state) return reply;
  return store_.AwaitState().Then<rpc::StatusOr<rpc::Reply>>(
      [reply = std::move(reply),
       pause = std::make_shared<Handle>(health_.Pause())](const rpc::StatusOr<void>& stored) {
        return stored ? reply : tl::unexpected(stored.error());
      });
}

rpc::StatusOr<rpc::Reply> SdkService::RunIfEnabled(const Rpc& rpc, const Message& request,
                                                   Encoding encoding) {
  if (rpc.stage == Rpc::FeatureStage::kBeta && !gates_.counts_and_lists)
    return rpc::Refuse(rpc::Code::kUnknown, "CountsAndLists not enabled");
  if (rpc.stage == Rpc::FeatureStage::kAlpha && !gates_.player_tracking)
    return rpc::Refuse(rpc::Code::kUnknown, "PlayerTracking not enabled");
  rpc::StatusOr<rpc::Reply> reply = Run(rpc, request, encoding);
  if (!reply) {
    log_.Write(call_log_level_, fmt::format("{} is refused: {}", rpc.name, reply.error().message));
  } else if (rpc.http_method != "GET" && log_.IsEnabled(call_log_level_)) {
    Json arguments = request.ByteSizeLong() == 0 ? Json::object() : MessageToJson(request);
    if (rpc.name == "SetAnnotation") arguments.erase("value");  // It may be a secret.
    log_.Write(call_log_level_,
               Trim(fmt::format("{} {:.200}", rpc.name, arguments.empty() ? "" : Dump(arguments))));
  }
  called_.Emit(rpc, request);
  return reply;
}

rpc::StatusOr<rpc::Reply> SdkService::Run(const Rpc& rpc, const Message& request,
                                          Encoding encoding) {
  rpc::Reply reply;
  if (rpc.call_type == Rpc::CallType::kHealth) {
    health_.Ping();
    if (encoding.format == WireFormat::kJson) reply.message = "{}";
  } else if (rpc.call_type == Rpc::CallType::kGet) {
    reply.message = watches_.Current().Encoded(encoding);
  } else if (rpc.call_type == Rpc::CallType::kWatch) {
    ASSIGN_OR_RETURN(reply.stream, watches_.Open(encoding));
  } else {
    ASSIGN_OR_RETURN(reply.message, rpc.run(store_, request, encoding.format));
  }
  return reply;
}

}  // namespace scrim::sdk
