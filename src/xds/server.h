#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "base/env.h"
#include "xds/sink.h"
#include "xds/store.h"

namespace scrim::xds {

/// Serves a Store to any number of clients. Destroying it closes their streams.
class Server : Pinned {
 public:
  Server(Env env, Store& store);
  ~Server();

  void Serve(std::unique_ptr<Sink> sink);

 private:
  struct Client;

  void Close(std::uint64_t id);
  void CountStreams();

  Env env_;
  Store& store_;
  std::map<std::uint64_t, std::unique_ptr<Client>> clients_;
  std::uint64_t next_id_ = 0;
};

}  // namespace scrim::xds
