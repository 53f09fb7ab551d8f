#pragma once

#include "gateway_cases.h"
#include "scrim/xds.h"
#include "xds/store.h"

// What the real gateway does in a GatewayCase.
namespace scrim::tests {

harness::Xds Translate(const GatewayCase& given);

/// With what the installed headers leave out: versions, dependencies and the resources for gRPC.
xds::ResourceUpdate TranslateToBytes(const GatewayCase& given);

/// The version and bytes of each resource, keyed by `type/name`.
StringMap VersionsAndBytes(const GatewayCase& given);

naive::RoutingAnswer ActualAnswer(const harness::Xds& proxy, bool external, const std::string& host,
                                  int port, const std::string& caller);

/// Describes the first relevant request on which the proxy and the model differ; empty if none.
std::string FirstDisagreement(const harness::Xds& proxy, const GatewayCase& given);

}  // namespace scrim::tests
