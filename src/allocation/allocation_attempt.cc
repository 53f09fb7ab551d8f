#include "allocation/allocation_attempt.h"

#include "allocation/apply_allocation.h"
#include "base/hash.h"
#include "kube/dry_run_api.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {
namespace {

using kube::Reply;
using kube::Status;

/// How long a server that the client has seen to be Ready may take to reach our cache.
constexpr Duration kMaxCacheLag = 100ms;

constexpr Duration kTimeForWrite = 2s;

/// Stops a request that is rejected on every server from trying a whole Fleet.
constexpr std::size_t kMaxRejections = 64;

/// For this long after a write conflict, replicas choose randomly among equally good servers.
constexpr Duration kRandomizeAfterConflict = 5s;

/// With this many writes under way, it also fills another node than the one on which it lost.
constexpr std::size_t kBurstWrites = 2;

model::GameServer DecodeServer(const Json& object) {
  return DecodeOrDefault(object, model::ReadGameServer);
}

}  // namespace

const char* NameOf(AllocationState state) {
  constexpr std::array kNames{"Allocated", "UnAllocated", "Contention"};
  return kNames[static_cast<std::size_t>(state)];
}

AllocationAttempt::AllocationAttempt(SharedContext& context, WaitQueue::Position position,
                                     AllocationRequest request, DoneCallback done)
    : context_(context),
      position_(position),
      request_(std::move(request)),
      done_(std::move(done)),
      token_(request_.idempotency_key.empty() ? Hex(context.env.runtime.Random())
                                              : TokenOfIdempotencyKey(request_.idempotency_key)),
      wait_end_(context.env.runtime.Now() + request_.wait),
      last_write_start_(wait_end_ + kDeadline - kTimeForWrite),
      current_step_(context.env.runtime.After(0s, [this] { Begin(); })),
      deadline_(context.env.runtime.After(request_.wait + kDeadline, [this] { OnDeadline(); })) {}

AllocationAttempt::~AllocationAttempt() {
  current_step_ = {};
  context_.waiting.Leave(position_);
  ReleaseServer();
  if (!holds_key_) return;
  context_.active_keys.erase({request_.ns, token_});
  context_.key_released.Emit();
}

void AllocationAttempt::Begin() {
  if (request_.idempotency_key.empty()) return ChooseServer();
  holds_key_ = context_.active_keys.insert({request_.ns, token_}).second;
  if (!holds_key_) return WaitForSignal(context_.key_released, &AllocationAttempt::Begin);
  ListClaims();
}

void AllocationAttempt::Restart() {
  context_.waiting.Leave(position_);
  if (request_.idempotency_key.empty()) return ChooseServer();
  ListClaims();
}

// Lists from the API, since the cache may lack an allocation that another replica has just made.
void AllocationAttempt::ListClaims() {
  current_step_ = context_.api.Send({.verb = kube::Verb::kList,
                                     .resource = model::kGameServers,
                                     .key = {.ns = request_.ns},
                                     .selectors = {LabelOfToken(token_) + "="}},
                                    std::bind_front(&AllocationAttempt::OnClaimsListed, this));
}

void AllocationAttempt::OnClaimsListed(const Reply& reply) {
  if (!reply) return RetryLater(reply.error(), &AllocationAttempt::ListClaims);
  last_api_error_.reset();
  before_.reset();
  const ClaimedServers claims =
      ReadClaimedServers(*reply, token_, [this](const model::GameServer& server) {
        return request_.Matches(server) && context_.pool.IsNodeUsable(server.status.node);
      });
  if (claims.allocated) context_.env.log.NoteRareBranch(RareBranch::kGrantFoundByKey);
  if (claims.to_withdraw && !request_.dry_run) return WithdrawExtraClaim(claims);
  if (claims.allocated) return FinishAllocated(*claims.allocated);
  if (!claims.to_allocate) return ChooseServer();
  PrepareWrite(*claims.to_allocate);
  claiming_ = false;
  if (request_.dry_run) return FinishAllocated(after_);
  Write();
}

void AllocationAttempt::WithdrawExtraClaim(const ClaimedServers& claims) {
  context_.env.log.NoteRareBranch(RareBranch::kClaimWithdrawn);
  current_step_ =
      context_.api.Send(WithdrawClaimPatch(*claims.to_withdraw, token_),
                        [this, allocated = claims.allocated](const Reply& reply) {
                          if (reply) context_.servers.AcceptWriteReply(*reply);
                          if (allocated) return FinishAllocated(*allocated);
                          const bool changed = reply || kube::Failed(reply, Status::kConflict) ||
                                               kube::Failed(reply, Status::kNotFound);
                          if (!changed)
                            return RetryLater(reply.error(), &AllocationAttempt::ListClaims);
                          ListClaims();
                        });
}

void AllocationAttempt::ChooseServer() {
  ReleaseServer();
  context_.waiting.Leave(position_);
  context_.waiting.ResumeThoseBefore(position_);
  Runtime& runtime = context_.env.runtime;
  // Replicas that fill Allocated servers must choose the same Ready one, or each would start to
  // fill a different server.
  const bool recent_conflict =
      context_.last_conflict && runtime.Now() < *context_.last_conflict + kRandomizeAfterConflict;
  const bool spread = request_.scheduling == model::Scheduling::kDistributed;
  const bool randomize = spread || (recent_conflict && !request_.SelectsAllocated());
  if (runtime.Now() > last_write_start_)
    return contended_ ? Finish(AllocationResult{AllocationState::kContention}) : OnDeadline();
  // The seed comes from the token, so that two attempts with one key tend to choose one server.
  const bool leaves_node = randomize && !spread && context_.pool.held_count() >= kBurstWrites;
  const ServerPool::Selection selection =
      context_.pool.Choose(request_, randomize ? std::optional(Hash(token_)) : std::nullopt,
                           leaves_node ? context_.contested_node : std::nullopt);
  if (selection.wait_for != nullptr) {
    contended_ = true;
    if (runtime.Now() < wait_end_) JoinQueue();
    return WaitForSignal(*selection.wait_for, &AllocationAttempt::ChooseServer);
  }
  if (selection.server == nullptr) return OnNoServer();

  PrepareWrite(*selection.server);
  if (request_.dry_run) return FinishAllocated(after_);
  held_server_ = before_->meta.key;
  context_.pool.Hold(*before_, after_);
  claiming_ = !request_.idempotency_key.empty();
  Write();
}

// Before it gives up it starts again, since another replica may have taken the last server for this
// same key.
void AllocationAttempt::OnNoServer() {
  Runtime& runtime = context_.env.runtime;
  const Duration wait_left = wait_end_ - runtime.Now();
  if (wait_left > 0s) {
    if (context_.stopping)
      return Finish(tl::unexpected(Status{.message = "this replica is stopping"}));
    if (context_.waiting.full()) {
      return Finish(
          tl::unexpected(Status{Status::kTooManyRequests, "TooManyRequests",
                                fmt::format("no server matches, and {} allocations wait already",
                                            WaitQueue::kMaxWaiting)}));
    }
    JoinQueue();
  } else if (waited_for_cache_) {
    return last_rejection_ ? Finish(tl::unexpected(*last_rejection_)) : Finish(AllocationResult());
  }
  waited_for_cache_ = true;
  current_step_ = runtime.After(std::max(wait_left, kMaxCacheLag), [this] { Restart(); });
}

void AllocationAttempt::JoinQueue() {
  context_.waiting.Join(position_, request_, [this] { ChooseServer(); });
}

void AllocationAttempt::PrepareWrite(const model::GameServer& server) {
  before_ = server;
  after_ = server;
  warnings_ = ApplyAllocation(request_, token_, context_.env.runtime.Now(), after_);
}

void AllocationAttempt::WaitForSignal(Signal<>& until, void (AllocationAttempt::*resume)()) {
  current_step_ = until.Subscribe([this, resume] {
    current_step_ = context_.env.runtime.After(0s, [this, resume] { (this->*resume)(); });
  });
}

// The precondition lets the patch commit at most once, however often it is sent.
void AllocationAttempt::Write() {
  current_step_ = context_.api.Send(
      claiming_ ? AddClaimPatch(*before_, token_) : model::PatchGameServer(*before_, after_),
      std::bind_front(&AllocationAttempt::OnWritten, this));
}

void AllocationAttempt::OnWritten(const Reply& reply) {
  if (reply) {
    context_.servers.AcceptWriteReply(*reply);
    return claiming_ ? ListClaims() : FinishAllocated(DecodeServer(*reply));
  }
  const Status& status = reply.error();
  if (status.reason == kube::DryRunApi::kReason)
    return Finish(tl::unexpected(Status{.message = "the server runs with --dry-run"}));
  if (status.IsCausedByObject()) return SkipRejectedServer(status);
  if (status.code != Status::kConflict && status.code != Status::kNotFound)
    return RetryLater(status, &AllocationAttempt::ReadBack);
  contended_ = true;
  context_.env.log.NoteRareBranch(RareBranch::kAllocationRaced);
  context_.last_conflict = context_.env.runtime.Now();
  // Two replicas often lose to each other, and only one of them should leave.
  const bool leaves = context_.env.runtime.Random() % 2 == 0;
  context_.contested_node = leaves ? std::optional(before_->status.node) : std::nullopt;
  ReadBack();
}

void AllocationAttempt::SkipRejectedServer(const Status& rejection) {
  context_.env.log.NoteRareBranch(RareBranch::kServerPassedOver);
  context_.events.Post(model::kGameServers, before_->meta,
                       {"AllocationRefused", "An allocation passes it over: " + rejection.message});
  request_.rejected_uids.insert(before_->meta.uid);
  // If every server rejects the write, the request is at fault, as with too many annotations.
  last_rejection_ = Status{Status::kInvalid, "Invalid", rejection.message, rejection.details};
  if (request_.rejected_uids.size() == kMaxRejections)
    return Finish(tl::unexpected(*last_rejection_));
  Restart();
}

void AllocationAttempt::ReadBack() {
  current_step_ = context_.api.Send({.resource = model::kGameServers, .key = before_->meta.key},
                                    std::bind_front(&AllocationAttempt::OnReadBack, this));
}

void AllocationAttempt::OnReadBack(const Reply& reply) {
  if (!reply && reply.error().code != Status::kNotFound)
    return RetryLater(reply.error(), &AllocationAttempt::ReadBack);
  model::GameServer live = DecodeServer(reply.value_or(Json()));
  if (live.meta.resource_version == before_->meta.resource_version)
    return RetryLater(last_api_error_.value_or(Status{.message = "the write does not go through"}),
                      &AllocationAttempt::Write);
  last_api_error_.reset();
  if (live.meta.uid == before_->meta.uid) {
    context_.servers.AcceptWriteReply(*reply);
  } else {
    context_.pool.ExcludeDeleted(before_->meta);
  }
  if (IsAllocatedWithToken(live, token_)) {
    context_.env.log.NoteRareBranch(RareBranch::kGrantFoundOnReadBack);
    return FinishAllocated(std::move(live));
  }
  const bool claimed = !claiming_ || live.labels.contains(LabelOfToken(token_));
  if (!request_.idempotency_key.empty() && claimed) return ListClaims();
  ChooseServer();
}

void AllocationAttempt::RetryLater(const Status& failure, void (AllocationAttempt::*step)()) {
  // Scrim lacks credentials or a permission, not the caller, so the reply is 500.
  if (!failure.IsTransient())
    return Finish(tl::unexpected(Status{500, "InternalError", failure.message}));
  last_api_error_ = failure;
  Runtime& runtime = context_.env.runtime;
  current_step_ = runtime.After(backoff_.Next(runtime), [this, step] { (this->*step)(); });
}

void AllocationAttempt::ReleaseServer() {
  if (held_server_) context_.pool.Release(*held_server_);
  held_server_.reset();
  before_.reset();
}

void AllocationAttempt::FinishAllocated(model::GameServer server) {
  if (before_ && !claiming_ && !request_.dry_run) {
    for (const kube::Event& warning : warnings_)
      context_.events.Post(model::kGameServers, server.meta, warning);
  }
  Finish(AllocationResult{AllocationState::kAllocated, std::move(server), token_});
}

void AllocationAttempt::OnDeadline() {
  const std::string cause =
      last_api_error_ ? last_api_error_->message : "Kubernetes's API did not answer in time";
  const std::string caveat =
      before_ && !claiming_ ? "; " + before_->meta.key.name + " may have been allocated" : "";
  Finish(tl::unexpected(Status{504, "Timeout", cause + caveat}));
}

void AllocationAttempt::Finish(const apiserver::ApiResult<AllocationResult>& result) {
  current_step_ = {};
  deadline_ = {};
  context_.waiting.Leave(position_);
  ReleaseServer();
  const DoneCallback done = std::exchange(done_, nullptr);
  done(result);
}

}  // namespace scrim::allocation
