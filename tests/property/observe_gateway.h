#pragma once

#include <map>
#include <string>

#include "fakes/xds/proxy_config.h"
#include "generate.h"
#include "xds/store.h"

// What the real gateway does in a naive::ClusterSpec.
namespace scrim::tests {

using ListenerSide = fakes::ProxyRequest::ListenerSide;

xds::ResourceUpdate TranslateFromScratch(const naive::ClusterSpec& cluster,
                                         EndpointsLayout layout = EndpointsLayout::kSlicePerPod);

/// The version and bytes of each resource, keyed by `type/name`.
StringMap VersionsAndBytes(const xds::ResourceUpdate& resources);

/// Throws if a proxy would reject any of the resources.
fakes::ProxyConfig ToProxyConfig(const xds::ResourceUpdate& resources);

naive::RoutingAnswer ActualAnswer(const fakes::ProxyConfig& config, ListenerSide listener,
                                  const std::string& host, int port, const std::string& caller);

/// Describes the first relevant request on which the proxy and the model differ; empty if none.
std::string FirstDisagreement(const fakes::ProxyConfig& config, const naive::ClusterSpec& cluster);

}  // namespace scrim::tests
