#pragma once

#include <map>
#include <optional>

#include "gameserver/caches.h"
#include "gameserver/decide.h"
#include "kube/work_queue.h"

namespace scrim::gameserver {

/// Takes one step for one server: decides, reads again where the step cannot be taken back, and
/// writes. The change that the write causes brings the next step.
class Reconciler : Pinned {
 public:
  /// All of these outlive the Reconciler.
  struct Parts {
    Env env;
    kube::Api& api;
    Servers& servers;
    const kube::Informer<model::GamePod>& pods;
    const Nodes& nodes;
    PortAllocator& ports;
    kube::WorkQueue& queue;
    const Settings& settings;
    const CloudProduct& product;
  };

  explicit Reconciler(const Parts& parts)
      : parts_(parts), events_(parts.env, parts.api, "gameserver-controller") {}

  /// A job for the queue.
  Handle Step(const kube::Key& key, kube::WorkQueue::Done done);

  void Forget(const std::string& uid) { memos_.erase(uid); }

 private:
  class Turn;

  /// What is kept of a server between steps. None of it is needed after a restart.
  struct Memo {
    std::string written_version;
    Time written_at;
    std::optional<Time> pod_made_at;
    std::optional<Time> address_lost_at;
    std::optional<Time> exit_seen_at;
    Timer alarm;
  };

  Parts parts_;
  kube::EventRecorder events_;
  std::map<std::string, Memo> memos_;  // By uid.
};

}  // namespace scrim::gameserver
