#pragma once

#include "allocation/order.h"

// What an allocation does to a server. Each leaves a token there, by which a write whose reply was
// lost is recognised.
namespace scrim::allocation {

/// On a GameServer: the tokens of its latest allocations since it was Ready.
inline constexpr const char* kGrantsAnnotation = "scrim.dev/grants";
inline constexpr std::size_t kMaxTokens = 64;

/// On the reply: its own.
inline constexpr const char* kGrantAnnotation = "scrim.dev/grant";

/// The token of every order with this idempotency key.
std::string TokenOfKey(const std::string& key);

/// The label by which the server with such a token is found.
std::string LabelOfToken(const std::string& token);

/// Oldest first.
Strings TokensOf(const model::GameServer& server);

/// Whether the server is still Allocated under this token.
bool IsGranted(const model::GameServer& server, const std::string& token);

/// Makes the server Allocated, with all that the order changes. Returns the counters and lists that
/// the order acts on and the server lacks.
Strings Grant(const Order& order, const std::string& token, Time now, model::GameServer& server);

}  // namespace scrim::allocation
