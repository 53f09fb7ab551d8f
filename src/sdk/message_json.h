#pragma once

#include <google/protobuf/message.h>

#include "base/field.h"

// The SDK's messages in JSON. protobuf's own converter cannot write an absent message as null, as
// games expect. It also accepts invalid JSON, and takes longer than the rest of a call.
namespace scrim::sdk {

/// Uses the field names of the .proto file. Writes zeros too, and 64-bit numbers as strings.
Json MessageToJson(const google::protobuf::Message& message);

/// Reads a request. A number may be a string, and unknown keys are dropped.
void ReadMessage(const Field& object, google::protobuf::Message& message);

}  // namespace scrim::sdk
