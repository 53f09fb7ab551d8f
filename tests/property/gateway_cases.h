#pragma once

#include "base/text.h"
#include "naive_model.h"
#include "scrim/generators.h"

// What the gateway's properties give the installed generators, and other layouts of their objects.
// The functions work only inside a property.
namespace scrim::tests {

inline const Strings kNames{
    "a", "a-b", "b-c", "c", "transport", "kuscia-handshake", "default-virtual-host"};
inline const Strings kNamespaces{"default", "c", "b-c", "master"};
inline const Strings kCallers{"alice", "Alice", "a.ice", "a|b", "(", ".*", "b", "default", "c"};

naive::GatewayFlags AnyFlags();

/// Its whitelist is in a file that the next call replaces.
Strings CommandLineOf(const naive::GatewayFlags& flags);

/// With reserved names and bad values, and mostly in the watched namespaces.
harness::Choices ChoicesFor(const naive::GatewayFlags& flags);

struct GatewayCase {
  naive::GatewayFlags flags;
  harness::Objects objects;
};

GatewayCase AnyCase();

/// The same endpoints in other slices, some of them twice, and everything in another order.
harness::Objects Scrambled(const harness::Objects& objects);

/// With Endpoints in place of the slices.
harness::Objects WithEndpointsKind(const harness::Objects& objects);

}  // namespace scrim::tests
