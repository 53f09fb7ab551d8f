#pragma once

#include "allocation/order.h"
#include "kube/event.h"

// What an allocation does to a server. Each leaves a token there, by which a write whose reply was
// lost is recognised.
namespace scrim::allocation {

/// How many a server keeps.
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

/// Makes the server Allocated, with all that the order changes. Returns a warning for each counter
/// or list that the order acts on and the server lacks.
std::vector<kube::Notice> Grant(const Order& order, const std::string& token, Time now,
                                model::GameServer& server);

}  // namespace scrim::allocation
