#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sdk/encoding.h"
#include "sdk/game_server_store.h"

namespace scrim::sdk {

using google::protobuf::Message;

/// One call of the SDK, with its gRPC name and its REST route.
struct Rpc {
  enum class FeatureStage { kStable, kBeta, kAlpha };
  enum class CallType { kUnary, kGet, kWatch, kHealth };

  FeatureStage stage = FeatureStage::kStable;
  std::string_view name;
  std::string_view http_method;
  std::string_view route;  // A `{}` in it is the first field of the body's message.
  CallType call_type = CallType::kUnary;
  const Message* request_prototype = nullptr;

  /// Runs a kUnary call, and returns the encoded reply.
  std::function<rpc::StatusOr<std::string>(GameServerStore&, const Message&, WireFormat)> run;
  bool awaits_state = false;  // Whether the reply waits until the state is stored.
};

const std::vector<Rpc>& AllRpcs();

/// The message that REST sends as the body: `request` itself, or the message that it wraps.
Message& RestBodyOf(Message& request);

}  // namespace scrim::sdk
