#pragma once

#include "allocation/allocation_request.h"
#include "kube/event.h"

// How an allocation changes a server. Each stores a token on the server, by which a write whose
// reply was lost is recognised.
namespace scrim::allocation {

inline constexpr std::size_t kMaxTokensPerServer = 64;

/// On the GameServerAllocation in the reply: the token of that allocation.
inline constexpr const char* kGrantAnnotation = "scrim.dev/grant";

std::string TokenOfIdempotencyKey(const std::string& key);

/// The label that marks the server for an idempotency key's token.
std::string LabelOfToken(const std::string& token);

/// Oldest first.
Strings TokensOf(const model::GameServer& server);

bool IsAllocatedWithToken(const model::GameServer& server, const std::string& token);

/// Makes the server Allocated and applies the request's changes. Returns a warning for each counter
/// or list that the request acts on and the server lacks.
std::vector<kube::Event> ApplyAllocation(const AllocationRequest& request, const std::string& token,
                                         Time now, model::GameServer& server);

}  // namespace scrim::allocation
