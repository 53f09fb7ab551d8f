#include "fleet/reconciler.h"

#include "fleet/writes.h"
#include "kube/dry_run_api.h"

namespace scrim::fleet {
namespace {

using kube::Reply;
using kube::Status;
using kube::Verb;

/// A version that the watch has not reached by then may be from before a restore of etcd.
constexpr Duration kWatchTimeout = 30s;

bool IsCreate(const PlannedWrite& write) { return write.request.verb == Verb::kCreate; }

/// A generated name differs with each attempt, and so would each status and Event that quotes it.
std::string WithoutGeneratedName(const kube::Request& request, std::string message) {
  constexpr std::size_t kMaxPrefix = 58;
  constexpr std::size_t kSuffix = 5;
  const std::string prefix =
      StringAt(request.body, {"metadata", "generateName"}).substr(0, kMaxPrefix);
  if (prefix.empty()) return message;
  for (std::size_t at = message.find(prefix); at != std::string::npos;
       at = message.find(prefix, at + prefix.size()))
    message.replace(at + prefix.size(), kSuffix, 1, '*');
  return message;
}

/// Requests that read the root and all its sets and servers from the API.
std::vector<kube::Request> RelistRequests(const FleetOrSetKey& root) {
  const kube::Selectors by_owner_label{
      fmt::format("{}={}", root.is_fleet ? model::kFleetLabel : model::kSetLabel, root.key.name)};
  const auto list = [&](const kube::Resource& resource) -> kube::Request {
    return {.verb = Verb::kList,
            .resource = resource,
            .key = {.ns = root.key.ns},
            .selectors = by_owner_label};
  };
  if (!root.is_fleet)
    return {{.resource = model::kGameServerSets, .key = root.key}, list(model::kGameServers)};
  return {{.resource = model::kFleets, .key = root.key},
          list(model::kGameServerSets),
          list(model::kGameServers)};
}

// Servers are deleted with their owner, and their watch may report that before the owner's does.
std::vector<kube::Request> ReadsOfOwners(const FleetSnapshot& snapshot, const FleetPlan& plan) {
  std::vector<kube::Request> reads;
  if (snapshot.fleet != nullptr)
    reads.push_back({.resource = model::kFleets, .key = snapshot.fleet->meta.key});
  for (const SetPlan& set_plan : plan.sets) {
    if (set_plan.create > 0)
      reads.push_back({.resource = model::kGameServerSets, .key = set_plan.set->meta.key});
  }
  return reads;
}

}  // namespace

/// One reconciliation. It keeps no pointer into a cache while it waits for a reply.
class Reconciler::Pass : NonCopyable {
 public:
  Pass(Reconciler& owner, FleetOrSetKey root, Future<Result<void>>::Callback done)
      : owner_(owner), root_(std::move(root)), done_(std::move(done)) {}

  void Decide() {
    std::optional<FleetSnapshot> snapshot = owner_.cache_.Find(root_);
    if (!snapshot) {
      owner_.states_.erase(root_);
      return Finish();
    }
    const FleetPlan plan = MakePlan(*snapshot);
    std::vector<PlannedWrite> writes = WritesFor(*snapshot, plan, state().set_attempt);
    if (writes.empty()) return Finish();
    if (IsCacheBehind()) {
      owner_.env_.log.NoteRareBranch(RareBranch::kFleetWatchBehind);
      RequeueAt(now() + 1s);
      return Finish();
    }
    if (state().needs_relist) return Read(RelistRequests(root_), true);
    if (!owners_read_ && std::ranges::any_of(writes, IsCreate))
      return Read(ReadsOfOwners(*snapshot, plan), false);
    SendWrites(std::move(writes));
  }

 private:
  Time now() const { return owner_.env_.runtime.Now(); }
  ReconcileState& state() { return owner_.states_[root_]; }

  FleetPlan MakePlan(FleetSnapshot& snapshot) {
    snapshot.create_failure = state().create_failure;
    // After a rejection, one creation at a time tests whether creations are still rejected.
    const bool waits = snapshot.create_failure && now() < state().retry_at;
    if (snapshot.create_failure && !state().set_rejected)
      snapshot.max_server_creations = waits ? 0 : 1;
    snapshot.may_create_set = !(waits && state().set_rejected);
    FleetPlan plan = PlanFleet(snapshot);
    for (const SetPlan& set_plan : plan.sets) {
      if (!set_plan.status.failure) owner_.cache_.ClearFailure(*set_plan.set);
    }
    // Each new template starts at attempt 0, so that two leaders choose the same set name.
    if (std::ranges::any_of(plan.sets, &SetPlan::active) && plan.template_to_restore == nullptr) {
      state().set_attempt = 0;
      state().conflicting_set_name.clear();
    }
    if (!plan.status.failure) {
      state().create_failure.reset();
      const auto creates = [](const SetPlan& set_plan) { return set_plan.create > 0; };
      if (std::ranges::none_of(plan.sets, creates)) state().backoff.Reset();
    }
    state().requeue_timer = {};
    if (waits) plan.requeue_at = std::min(plan.requeue_at.value_or(Time::max()), state().retry_at);
    if (plan.requeue_at) RequeueAt(*plan.requeue_at);
    return plan;
  }

  void RequeueAt(Time time) {
    state().requeue_timer = owner_.env_.runtime.After(
        time - now(), [&requeue = owner_.requeue_, root = root_] { requeue(root); });
  }

  bool IsCacheBehind() {
    auto& awaited = state().awaited;
    std::erase_if(awaited, [this](const auto& entry) {
      return owner_.cache_.HasSeen(entry.second.resource, entry.second.version);
    });
    if (awaited.empty() || now() < state().awaited_since + kWatchTimeout) return !awaited.empty();
    awaited.clear();
    state().needs_relist = true;
    return false;
  }

  void AcceptWriteReply(const kube::Resource& resource, const Json& object) {
    if (kube::UidOf(object).empty()) return;  // A deletion may answer with a Status.
    const std::optional<std::string> version = owner_.cache_.AcceptWriteReply(resource, object);
    if (!version) return;
    AwaitedVersion& awaited = state().awaited[resource.plural];
    if (kube::IsNewer(*version, awaited.version)) awaited = {resource, *version};
    state().awaited_since = now();
  }

  /// `each` gets every reply with the index of its request, and `then` runs after the last.
  void SendAll(std::vector<kube::Request> requests,
               const std::function<void(std::size_t, const Reply&)>& each, const Task& then) {
    calls_.clear();
    unanswered_ = requests.size();
    for (std::size_t i = 0; i < requests.size(); ++i) {
      calls_.push_back(owner_.api_.Send(std::move(requests[i]), [=, this](const Reply& reply) {
        each(i, reply);
        --unanswered_;
        if (unanswered_ == 0) then();
      }));
    }
  }

  void Read(const std::vector<kube::Request>& reads, bool is_relist) {
    owners_read_ = !is_relist;
    const auto each = [this, reads](std::size_t i, const Reply& reply) {
      if (!reply) {
        stopped_ = true;  // If an owner is gone, its watch will say so.
        if (reply.error().code != Status::kNotFound) RecordError(reads[i], reply.error());
      } else if (reads[i].verb == Verb::kGet) {
        AcceptWriteReply(reads[i].resource, *reply);
      } else {
        for (const Json& item : At(*reply, {"items"}).elements())
          AcceptWriteReply(reads[i].resource, item);
      }
    };
    SendAll(reads, each, [this, is_relist] {
      if (stopped_) return Finish();
      if (is_relist) state().needs_relist = false;
      Decide();
    });
  }

  void SendWrites(std::vector<PlannedWrite> writes) {
    writes_ = std::move(writes);
    std::vector<kube::Request> requests;
    requests.reserve(writes_.size());
    for (const PlannedWrite& write : writes_) requests.push_back(write.request);
    SendAll(
        std::move(requests),
        [this](std::size_t i, const Reply& reply) { OnWritten(writes_[i], reply); },
        [this] { Finish(); });
  }

  void OnWritten(const PlannedWrite& write, const Reply& reply) {
    if (!reply)
      return IsCreate(write) ? OnNotCreated(write.request, reply.error())
                             : OnNotChanged(write.request, reply.error());
    AcceptWriteReply(write.request.resource, *reply);
    if (IsCreate(write) && !rejected_ &&
        write.request.resource.Is(model::kGameServerSets) == state().set_rejected)
      state().create_failure.reset();
    for (const auto& [resource, subject, event] : write.success_events)
      owner_.events_.Post(resource, subject, event);
  }

  /// Conflict and NotFound are not errors: the watch will deliver the missed change, which triggers
  /// another pass.
  void OnNotChanged(const kube::Request& request, const Status& status) {
    if (status.code != Status::kConflict && status.code != Status::kNotFound)
      return RecordError(request, status);
    owner_.env_.log.NoteRareBranch(RareBranch::kFleetWriteRaced);
  }

  void OnNotCreated(const kube::Request& request, const Status& status) {
    if (status.reason == kube::DryRunApi::kReason) return;
    if (status.IsTransient() || status.code == Status::kConflict) {
      owner_.env_.log.NoteRareBranch(RareBranch::kCreationInDoubt);
      state().needs_relist = true;
      // If the set of that name is ours, the relist finds it. After a second conflict on the same
      // name, try the next name.
      const std::string& name = StringAt(request.body, {"metadata", "name"});
      if (status.code == Status::kConflict) {
        if (state().conflicting_set_name == name) ++state().set_attempt;
        state().conflicting_set_name = name;
      }
      return RecordError(request, status);
    }
    if (rejected_) return;
    rejected_ = true;
    owner_.env_.log.NoteRareBranch(RareBranch::kCreationRefused);
    state().create_failure = {"FailedCreate",
                              fmt::format("A new {} is refused: {}", request.resource.kind,
                                          WithoutGeneratedName(request, status.message))};
    state().set_rejected = request.resource.Is(model::kGameServerSets);
    state().retry_at = now() + state().backoff.Next(owner_.env_.runtime);
    RequeueAt(now());
  }

  void RecordError(const kube::Request& request, const Status& status) {
    result_ = Fail("cannot {} {}: {}", kube::IsWrite(request.verb) ? "write" : "read",
                   request.resource.plural, status.message);
  }

  // This may destroy the Pass.
  void Finish() { done_(result_); }

  Reconciler& owner_;
  FleetOrSetKey root_;
  Future<Result<void>>::Callback done_;
  bool owners_read_ = false;
  bool stopped_ = false;
  bool rejected_ = false;
  std::vector<PlannedWrite> writes_;
  Result<void> result_;
  std::size_t unanswered_ = 0;
  std::vector<Handle> calls_;
};

Future<Result<void>> Reconciler::Reconcile(const FleetOrSetKey& root) {
  return Future<Result<void>>::From([&](auto done) {
    auto pass = std::make_shared<Pass>(*this, root, std::move(done));
    pass->Decide();
    return Handle(std::move(pass));
  });
}

void Reconciler::RequireRelist() {
  for (auto& [root, state] : states_) state.needs_relist = true;
}

}  // namespace scrim::fleet
