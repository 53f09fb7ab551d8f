#pragma once

#include "allocation/allocation_request.h"
#include "base/rpc.h"

// The allocator service's messages, to and from the typed request and server.
namespace scrim::allocator_service {

enum class Encoding { kProtobuf, kJson };

struct DecodedRequest {
  allocation::AllocationRequest request;
  Strings ignored_fields;  // Unknown ones that cannot change which server is chosen.
};

/// Refuses with kInvalidArgument, and names the field as the service spells it.
rpc::StatusOr<DecodedRequest> DecodeRequest(std::string_view bytes, Encoding encoding);

/// An empty message if there is no server.
std::string EncodeResponse(const std::optional<model::GameServer>& server, Encoding encoding);

}  // namespace scrim::allocator_service
