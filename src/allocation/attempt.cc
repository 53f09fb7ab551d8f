#include "allocation/attempt.h"

#include "allocation/grant.h"
#include "base/hash.h"
#include "kube/dry_run_api.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {
namespace {

using kube::Reply;
using kube::Status;

/// How long a server that the client has seen to be Ready may take to reach our cache.
constexpr Duration kCacheGrace = 100ms;

constexpr Duration kWriteTime = 2s;

/// For this long after a lost race, replicas spread out over equally good servers.
constexpr Duration kRaceMemory = 5s;

model::GameServer ServerIn(const Json& object) {
  return Decode(object, model::ReadGameServer).value_or(model::GameServer());
}

}  // namespace

Attempt::Attempt(Shared& shared, Order order, bool dry_run, Done done)
    : shared_(shared),
      order_(std::move(order)),
      dry_run_(dry_run),
      done_(std::move(done)),
      token_(order_.key.empty() ? Hex(shared.env.runtime.Random()) : TokenOfKey(order_.key)),
      last_call_(shared.env.runtime.Now() + kDeadline - kWriteTime),
      pending_(shared.env.runtime.After(0s, [this] { Begin(); })),
      deadline_(shared.env.runtime.After(kDeadline, [this] { OnDeadline(); })) {}

Attempt::~Attempt() {
  pending_ = {};
  LetGo();
  if (!active_) return;
  shared_.active.erase({order_.ns, token_});
  shared_.deactivated.Emit();
}

void Attempt::Begin() {
  if (order_.key.empty()) return Choose();
  active_ = shared_.active.insert({order_.ns, token_}).second;
  if (!active_) return Park(shared_.deactivated, &Attempt::Begin);
  LookForKey();
}

// Another replica may have granted it a moment ago, so the cache will not do.
void Attempt::LookForKey() {
  pending_ = shared_.api.Send({.verb = kube::Verb::kList,
                               .resource = model::kGameServers,
                               .key = {.ns = order_.ns},
                               .selectors = {LabelOfToken(token_) + "="}},
                              [this](const Reply& reply) {
                                if (!reply) return RetryLater(reply.error(), &Attempt::LookForKey);
                                failure_.reset();
                                for (const Json& object : At(*reply, {"items"})) {
                                  if (!IsGranted(ServerIn(object), token_)) continue;
                                  shared_.env.log.Reach(Rare::kGrantFoundByKey);
                                  return Win(ServerIn(object));
                                }
                                Choose();
                              });
}

void Attempt::Choose() {
  Runtime& runtime = shared_.env.runtime;
  // Replicas that fill Allocated servers must meet on the same Ready one, or each would open its
  // own.
  const bool racing = shared_.last_race && runtime.Now() < *shared_.last_race + kRaceMemory;
  const bool spread = order_.scheduling == model::Scheduling::kDistributed;
  const bool by_lot = spread || (racing && !order_.TakesAllocated());
  if (runtime.Now() > last_call_)
    return contended_ ? Finish(Verdict{Verdict::State::kContention}) : OnDeadline();
  // The lots follow from the token, so that two tries with one key tend to meet on one server.
  const Pool::Choice choice =
      shared_.pool.Choose(order_, by_lot ? std::optional(Hash(token_)) : std::nullopt);
  if (choice.wait_for != nullptr) {
    contended_ = true;
    return Park(*choice.wait_for, &Attempt::Choose);
  }
  if (choice.server == nullptr) {
    if (std::exchange(missed_, true)) return Finish(Verdict());
    pending_ = runtime.After(kCacheGrace, [this] { Choose(); });
    return;
  }
  if (IsGranted(*choice.server, token_)) return Win(*choice.server);
  after_ = *choice.server;
  warnings_ = Grant(order_, token_, runtime.Now(), after_);
  if (dry_run_) return Win(after_);
  before_ = *choice.server;
  shared_.pool.Hold(*before_, after_);
  Write();
}

void Attempt::Park(Signal<>& until, void (Attempt::*resume)()) {
  pending_ = until.Subscribe([this, resume] {
    pending_ = shared_.env.runtime.After(0s, [this, resume] { (this->*resume)(); });
  });
}

// However often it is sent, its precondition lets it commit once.
void Attempt::Write() {
  pending_ = shared_.api.Send(model::PatchGameServer(*before_, after_),
                              std::bind_front(&Attempt::OnWritten, this));
}

void Attempt::OnWritten(const Reply& reply) {
  if (reply) {
    shared_.servers.Learn(*reply);
    return Win(ServerIn(*reply));
  }
  const Status& status = reply.error();
  if (status.reason == kube::DryRunApi::kReason)
    return Finish(tl::unexpected(Status{.message = "the server runs with --dry-run"}));
  if (status.code != Status::kConflict && status.code != Status::kNotFound)
    return RetryLater(status, &Attempt::ReadBack);
  contended_ = true;
  shared_.env.log.Reach(Rare::kAllocationRaced);
  shared_.last_race = shared_.env.runtime.Now();
  ReadBack();
}

void Attempt::ReadBack() {
  pending_ = shared_.api.Send({.resource = model::kGameServers, .key = before_->meta.key},
                              std::bind_front(&Attempt::OnReadBack, this));
}

void Attempt::OnReadBack(const Reply& reply) {
  if (!reply && reply.error().code != Status::kNotFound)
    return RetryLater(reply.error(), &Attempt::ReadBack);
  model::GameServer live = ServerIn(reply.value_or(Json()));
  if (live.meta.resource_version == before_->meta.resource_version)
    return RetryLater(failure_.value_or(Status{.message = "the write does not go through"}),
                      &Attempt::Write);
  failure_.reset();
  if (live.meta.uid == before_->meta.uid) {
    shared_.servers.Learn(*reply);
  } else {
    shared_.pool.Forget(before_->meta);
  }
  if (IsGranted(live, token_)) {
    shared_.env.log.Reach(Rare::kGrantFoundOnReadBack);
    return Win(std::move(live));
  }
  LetGo();
  Choose();
}

void Attempt::RetryLater(const Status& failure, void (Attempt::*step)()) {
  if (!failure.IsTransient()) {
    // The request may be at fault, as with too many annotations; the caller's credentials are not.
    Status passed_on = failure;
    if (failure.code != Status::kInvalid) passed_on = {500, "InternalError", failure.message};
    return Finish(tl::unexpected(passed_on));
  }
  failure_ = failure;
  Runtime& runtime = shared_.env.runtime;
  pending_ = runtime.After(backoff_.Next(runtime), [this, step] { (this->*step)(); });
}

void Attempt::LetGo() {
  if (!before_) return;
  shared_.pool.Release(before_->meta.key);
  before_.reset();
}

void Attempt::Win(model::GameServer server) {
  if (before_) {
    for (const kube::Notice& warning : warnings_)
      shared_.events.Post(model::kGameServers, server.meta, warning);
  }
  Finish(Verdict{Verdict::State::kAllocated, std::move(server), token_});
}

void Attempt::OnDeadline() {
  Finish(tl::unexpected(Status{
      504, "Timeout",
      fmt::format("{}{}", failure_ ? failure_->message : "Kubernetes's API did not answer in time",
                  before_ ? "; " + before_->meta.key.name + " may have been allocated" : "")}));
}

void Attempt::Finish(const apiserver::Outcome<Verdict>& outcome) {
  pending_ = {};
  deadline_ = {};
  LetGo();
  std::exchange(done_, nullptr)(outcome);
}

}  // namespace scrim::allocation
