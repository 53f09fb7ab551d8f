#pragma once

#include <map>
#include <set>
#include <vector>

#include "gateway/backend.h"
#include "kube/leader_election.h"
#include "kube/work_queue.h"
#include "model/service.h"

namespace scrim::gateway {

/// Makes the gateway's only writes, and only while it leads: an Event for each warning, and the
/// ready-time annotation once a Service first has a host.
class Reporter : Pinned {
 public:
  Reporter(Env env, kube::Api& api, kube::LeaderElection& election);

  void Report(const model::Service& service, const Plan& plan);
  void Forget(const kube::Key& service) { reports_.erase(service); }

 private:
  struct Entry {
    kube::Meta service;
    std::map<kube::Notice, bool> posted;
    bool lacks_ready_time = false;
  };

  Handle Write(const kube::Key& key, kube::WorkQueue::Done done);
  Handle Post(const Entry& entry, const kube::Notice& warning, kube::WorkQueue::Done done);
  Handle SetReadyTime(const Entry& entry, kube::WorkQueue::Done done);

  Env env_;
  kube::Api& api_;
  kube::LeaderElection& election_;
  std::map<kube::Key, Entry> reports_;  // Of Services with warnings or without a ready time.
  kube::WorkQueue queue_;
  Handle leadership_;
};

}  // namespace scrim::gateway
