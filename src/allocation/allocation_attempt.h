#pragma once

#include "allocation/claim.h"
#include "allocation/wait_queue.h"
#include "apiserver/responses.h"
#include "base/backoff.h"
#include "kube/event.h"

namespace scrim::allocation {

enum class AllocationState { kAllocated, kUnAllocated, kContention };

const char* NameOf(AllocationState state);

struct AllocationResult {
  AllocationState state = AllocationState::kUnAllocated;
  std::optional<model::GameServer> server;  // The object after the allocation.
  std::string token;
};

/// Carries out one request: it chooses a server and writes to it, until a write succeeds or no
/// server is left. With an idempotency key it claims the server first; see claim.h. Destroying
/// it starts no further write.
class AllocationAttempt : NonCopyable {
 public:
  /// After the end of the request's wait.
  static constexpr Duration kDeadline = 10s;

  /// Shared by all attempts of a replica, and outlives them.
  struct SharedContext {
    SharedContext(Env its_env, kube::Api& its_api, kube::Informer<model::GameServer>& its_servers,
                  kube::Informer<model::Node>& nodes)
        : env(its_env),
          api(its_api),
          servers(its_servers),
          pool(servers, nodes),
          waiting(env.runtime, pool),
          events(env, api, "gameserver-allocator") {}

    Env env;
    kube::Api& api;
    kube::Informer<model::GameServer>& servers;
    ServerPool pool;
    WaitQueue waiting;
    bool stopping = false;  // No request may wait then.
    kube::EventRecorder events;
    std::set<kube::Key> active_keys;  // By namespace and token.
    Signal<> key_released;
    std::optional<Time> last_conflict;
    std::optional<std::string> contested_node;  // Left to the replica that won the last conflict.
  };

  /// Runs later, once, and may destroy the attempt.
  using DoneCallback = std::function<void(const apiserver::ApiResult<AllocationResult>&)>;

  AllocationAttempt(SharedContext& context, WaitQueue::Position position, AllocationRequest request,
                    DoneCallback done);
  ~AllocationAttempt();

 private:
  void Begin();
  void Restart();
  void ListClaims();
  void OnClaimsListed(const kube::Reply& reply);
  void WithdrawExtraClaim(const ClaimedServers& claims);
  void ChooseServer();
  void OnNoServer();
  void JoinQueue();
  void PrepareWrite(const model::GameServer& server);
  void WaitForSignal(Signal<>& until, void (AllocationAttempt::*resume)());
  void Write();
  void OnWritten(const kube::Reply& reply);
  void SkipRejectedServer(const kube::Status& rejection);
  void ReadBack();
  void OnReadBack(const kube::Reply& reply);
  void RetryLater(const kube::Status& failure, void (AllocationAttempt::*step)());
  void ReleaseServer();
  void FinishAllocated(model::GameServer server);
  void OnDeadline();
  void Finish(const apiserver::ApiResult<AllocationResult>& result);

  SharedContext& context_;
  WaitQueue::Position position_;
  AllocationRequest request_;
  DoneCallback done_;
  std::string token_;
  bool holds_key_ = false;
  bool waited_for_cache_ = false;
  bool contended_ = false;
  Time wait_end_;
  Time last_write_start_;  // A later write might not be answered in time.
  std::optional<kube::Key> held_server_;
  std::optional<model::GameServer> before_;  // The server that is being written to.
  bool claiming_ = false;                    // Whether that write is only a claim.
  model::GameServer after_;
  std::vector<kube::Event> warnings_;
  std::optional<kube::Status> last_api_error_;  // Cleared when the API answers.
  std::optional<kube::Status> last_rejection_;  // Of the last server that was skipped.
  Backoff backoff_{10ms, 1s};
  Handle current_step_;
  Timer deadline_;
};

}  // namespace scrim::allocation
