#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "base/env.h"
#include "xds/sink.h"
#include "xds/store.h"

namespace scrim::xds {

/// Serves a Store to any number of clients. Destroying it closes their streams.
class DiscoveryServer : NonCopyable {
 public:
  DiscoveryServer(Env env, Store& store);
  ~DiscoveryServer();

  void Serve(std::unique_ptr<Sink> sink);

 private:
  struct ClientSession;

  void Close(std::uint64_t id);
  void UpdateStreamGauge();

  Env env_;
  Store& store_;
  std::map<std::uint64_t, std::unique_ptr<ClientSession>> clients_;
  std::uint64_t next_id_ = 0;
};

}  // namespace scrim::xds
