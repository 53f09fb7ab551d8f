#pragma once

#include "fakes/xds/proxy_config.h"
#include "scrim/xds.h"
#include "xds/resource.h"

namespace scrim::harness {

struct Xds::State {
  xds::PerType<std::map<std::string, std::string>> bytes;  // By name.
  fakes::ProxyConfig config;

  /// The types whose bytes are not yet in `config`. Many properties need no listener or route.
  std::set<xds::ResourceType> undecoded;
};

}  // namespace scrim::harness
