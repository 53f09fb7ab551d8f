#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sdk/encoding.h"
#include "sdk/record.h"

namespace scrim::sdk {

using google::protobuf::Message;

/// One call of the SDK, under both of its names.
struct Rpc {
  enum class Stage { kStable, kBeta, kAlpha };
  enum class Kind { kUnary, kGet, kWatch, kHealth };

  Stage stage = Stage::kStable;
  std::string_view name;
  std::string_view verb;
  std::string_view route;  // A `{}` in it is the first field of the body's message.
  Kind kind = Kind::kUnary;
  const Message* request = nullptr;

  /// Of a kUnary call, the encoded reply.
  std::function<rpc::Outcome<std::string>(Record&, const Message&, Format)> run;
  bool awaits_state = false;  // Whether the reply waits until the state is stored.
};

const std::vector<Rpc>& AllRpcs();

/// The message of a request that is the body in REST: itself, or the one that it wraps.
Message& BodyOf(Message& request);

}  // namespace scrim::sdk
