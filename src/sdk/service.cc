#include "sdk/service.h"

#include "sdk/message_json.h"

namespace scrim::sdk {

Handle Service::Call(const Rpc& rpc, const Message& request, Encoding encoding,
                     rpc::Respond respond) {
  rpc::Outcome<rpc::Reply> reply = Take(rpc, request, encoding);
  if (!reply || !rpc.awaits_state) {
    respond(std::move(reply));
    return {};
  }
  return record_.AwaitState(
      [reply = std::move(reply), respond = std::move(respond),
       pause = std::make_shared<Handle>(health_.Pause())](const rpc::Outcome<void>& stored) {
        *pause = {};
        respond(stored ? reply : tl::unexpected(stored.error()));
      });
}

rpc::Outcome<rpc::Reply> Service::Take(const Rpc& rpc, const Message& request, Encoding encoding) {
  if (rpc.stage == Rpc::Stage::kBeta && !gates_.counts_and_lists)
    return rpc::Refuse(rpc::Code::kUnknown, "CountsAndLists not enabled");
  if (rpc.stage == Rpc::Stage::kAlpha && !gates_.player_tracking)
    return rpc::Refuse(rpc::Code::kUnknown, "PlayerTracking not enabled");
  rpc::Outcome<rpc::Reply> reply = Run(rpc, request, encoding);
  if (!reply) {
    log_.Write(call_level_, fmt::format("{} is refused: {}", rpc.name, reply.error().message));
  } else if (rpc.verb != "GET") {
    Json arguments = request.ByteSizeLong() == 0 ? Json::object() : MessageToJson(request);
    if (rpc.name == "SetAnnotation") arguments.erase("value");  // It may be a secret.
    log_.Write(call_level_,
               Trim(fmt::format("{} {:.200}", rpc.name, arguments.empty() ? "" : Dump(arguments))));
  }
  called_.Emit(rpc, request);
  return reply;
}

rpc::Outcome<rpc::Reply> Service::Run(const Rpc& rpc, const Message& request, Encoding encoding) {
  rpc::Reply reply;
  if (rpc.kind == Rpc::Kind::kHealth) {
    health_.Ping();
    if (encoding.format == Format::kJson) reply.message = "{}";
  } else if (rpc.kind == Rpc::Kind::kGet) {
    reply.message = watches_.Current().As(encoding);
  } else if (rpc.kind == Rpc::Kind::kWatch) {
    ASSIGN_OR_RETURN(reply.feed, watches_.Open(encoding));
  } else {
    ASSIGN_OR_RETURN(reply.message, rpc.run(record_, request, encoding.format));
  }
  return reply;
}

}  // namespace scrim::sdk
