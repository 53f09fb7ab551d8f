#pragma once

#include <map>
#include <set>
#include <vector>

#include "gateway/backend.h"
#include "kube/leader_election.h"
#include "kube/work_queue.h"
#include "model/service.h"

namespace scrim::gateway {

/// Makes the gateway's only API writes, and only while it is the leader: an Event for each warning,
/// and the ready-time annotation once a Service first has a host.
class ServiceReporter : NonCopyable {
 public:
  ServiceReporter(Env env, kube::Api& api, kube::LeaderElection& election);

  void Report(const model::Service& service, const ServicePlan& plan);
  void Forget(const kube::Key& service) { reports_.erase(service); }

 private:
  struct ServiceReport {
    kube::Meta service;
    std::map<kube::Event, bool> posted;
    bool lacks_ready_time = false;
  };

  Future<Result<void>> WriteNext(const kube::Key& key);
  Future<Result<void>> PostWarning(const ServiceReport& report, const kube::Event& warning);
  Future<Result<void>> SetReadyTime(const ServiceReport& report);

  Env env_;
  kube::Api& api_;
  kube::LeaderElection& election_;
  std::map<kube::Key, ServiceReport> reports_;  // Services with warnings or no ready time.
  kube::WorkQueue queue_;
  Handle leadership_;
};

}  // namespace scrim::gateway
