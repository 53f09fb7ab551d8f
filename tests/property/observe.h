#pragma once

#include <map>
#include <string>

#include "fakes/xds/proxy_config.h"
#include "generate.h"
#include "xds/store.h"

// What the real gateway does in a naive::Cluster.
namespace scrim::tests {

using Listener = fakes::ProxyRequest::Listener;

/// Its resources, from scratch.
xds::Update Build(const naive::Cluster& cluster, Layout layout = Layout::kSlicePerPod);

/// The version and bytes of each, under `type/name`.
StringMap Contents(const xds::Update& resources);

/// Throws if a proxy would reject one.
fakes::ProxyConfig Load(const xds::Update& resources);

naive::Answer Ask(const fakes::ProxyConfig& config, Listener listener, const std::string& host,
                  int port, const std::string& caller);

/// The first request, of all that could matter, on which the proxy and the model differ; or empty.
std::string Disagreement(const fakes::ProxyConfig& config, const naive::Cluster& cluster);

}  // namespace scrim::tests
