#pragma once

#include <map>
#include <optional>

#include "gameserver/next_action.h"
#include "gameserver/shared_informers.h"
#include "kube/work_queue.h"

namespace scrim::gameserver {

/// Performs one action for one server: decides, reads the Pod and Node from the API if the action
/// is irreversible, and writes. The change that the write causes triggers the next pass.
class Reconciler : NonCopyable {
 public:
  /// All of these outlive the Reconciler.
  struct Dependencies {
    Env env;
    kube::Api& api;
    ServerInformer& servers;
    const kube::Informer<model::GamePod>& pods;
    const NodeInformer& nodes;
    PortAllocator& ports;
    kube::WorkQueue& queue;
    const GameServerSettings& settings;
    const CloudProduct& product;
  };

  explicit Reconciler(const Dependencies& dependencies)
      : deps_(dependencies), events_(dependencies.env, dependencies.api, "gameserver-controller") {}

  /// A job for the queue.
  Future<Result<void>> Reconcile(const kube::Key& key);

  void Forget(const std::string& uid) { states_.erase(uid); }

 private:
  class Pass;

  /// What is remembered about a server between passes. None of it is needed after a restart.
  struct ReconcileState {
    std::string written_version;
    Time written_at;
    std::optional<Time> pod_created_at;
    std::optional<Time> address_lost_at;
    std::optional<Time> exit_seen_at;
    Timer requeue_timer;
  };

  Dependencies deps_;
  kube::EventRecorder events_;
  std::map<std::string, std::shared_ptr<ReconcileState>> states_;  // By uid.
};

}  // namespace scrim::gameserver
