#include "fleet/reconciler.h"

#include "fleet/writes.h"
#include "kube/dry_run_api.h"

namespace scrim::fleet {
namespace {

using kube::Reply;
using kube::Status;
using kube::Verb;

/// A version that the watch has not reached by then may be from before a restore of etcd.
constexpr Duration kWatchPatience = 30s;

bool Creates(const Write& write) { return write.request.verb == Verb::kCreate; }

/// The name differs with each attempt, and so would each status and Event that quotes the message.
std::string WithoutGeneratedName(const kube::Request& request, std::string message) {
  constexpr std::size_t kMaxPrefix = 58;
  constexpr std::size_t kSuffix = 5;
  const std::string prefix =
      StringAt(request.body, {"metadata", "generateName"}).substr(0, kMaxPrefix);
  if (prefix.empty()) return message;
  for (std::size_t at = message.find(prefix); at != std::string::npos;
       at = message.find(prefix, at + prefix.size()))
    message.replace(at + prefix.size(), kSuffix, "*");
  return message;
}

/// Reads all of a family, as the API has it.
std::vector<kube::Request> Survey(const Root& root) {
  const kube::Selectors kin{
      fmt::format("{}={}", root.is_fleet ? model::kFleetLabel : model::kSetLabel, root.key.name)};
  const auto list = [&](const kube::Resource& resource) -> kube::Request {
    return {
        .verb = Verb::kList, .resource = resource, .key = {.ns = root.key.ns}, .selectors = kin};
  };
  if (!root.is_fleet)
    return {{.resource = model::kGameServerSets, .key = root.key}, list(model::kGameServers)};
  return {{.resource = model::kFleets, .key = root.key},
          list(model::kGameServerSets),
          list(model::kGameServers)};
}

// Servers are deleted with their owner, and that news may come first, by another watch.
std::vector<kube::Request> ReadsOfOwners(const Family& family, const Plan& plan) {
  std::vector<kube::Request> reads;
  if (family.fleet != nullptr)
    reads.push_back({.resource = model::kFleets, .key = family.fleet->meta.key});
  for (const SetPlan& part : plan.sets) {
    if (part.create > 0)
      reads.push_back({.resource = model::kGameServerSets, .key = part.set->meta.key});
  }
  return reads;
}

}  // namespace

/// It keeps no pointer into a cache while it waits for a reply.
class Reconciler::Pass : Pinned {
 public:
  Pass(Reconciler& owner, Root root, kube::WorkQueue::Done done)
      : owner_(owner), root_(std::move(root)), done_(std::move(done)) {}

  void Decide() {
    std::optional<Family> family = owner_.families_.Find(root_);
    if (!family) {
      owner_.memos_.erase(root_);
      return Finish();
    }
    const Plan plan = MakePlan(*family);
    std::vector<Write> writes = WritesFor(*family, plan, memo().set_attempt);
    if (writes.empty()) return Finish();
    if (IsBehind()) {
      owner_.env_.log.Reach(Rare::kFleetWatchBehind);
      WakeAt(now() + 1s);
      return Finish();
    }
    if (memo().in_doubt) return Read(Survey(root_), true);
    if (!owners_read_ && std::ranges::any_of(writes, Creates))
      return Read(ReadsOfOwners(*family, plan), false);
    Carry(std::move(writes));
  }

 private:
  Time now() const { return owner_.env_.runtime.Now(); }
  Memo& memo() { return owner_.memos_[root_]; }

  Plan MakePlan(Family& family) {
    family.refusal = memo().refusal;
    // After a refusal, one creation at a time finds out whether it still stands.
    const bool waits = family.refusal && now() < memo().retry_at;
    if (family.refusal && !memo().set_refused) family.may_create = waits ? 0 : 1;
    family.may_create_set = !(waits && memo().set_refused);
    Plan plan = PlanFamily(family);
    for (const SetPlan& part : plan.sets) {
      if (!part.status.trouble) owner_.families_.Recover(*part.set);
    }
    // Each template starts from its first name, so that two leaders meet on it.
    if (!plan.sets.empty() && plan.sets[0].active) {
      memo().set_attempt = 0;
      memo().taken_name.clear();
    }
    if (!plan.status.trouble) {
      memo().refusal.reset();
      const auto creates = [](const SetPlan& part) { return part.create > 0; };
      if (std::ranges::none_of(plan.sets, creates)) memo().backoff.Reset();
    }
    memo().alarm = {};
    if (waits) plan.review_at = std::min(plan.review_at.value_or(Time::max()), memo().retry_at);
    if (plan.review_at) WakeAt(*plan.review_at);
    return plan;
  }

  void WakeAt(Time time) {
    memo().alarm = owner_.env_.runtime.After(time - now(),
                                             [&wake = owner_.wake_, root = root_] { wake(root); });
  }

  bool IsBehind() {
    auto& awaited = memo().awaited;
    std::erase_if(awaited, [this](const auto& entry) {
      return owner_.families_.HasSeen(entry.second.resource, entry.second.version);
    });
    if (awaited.empty() || now() < memo().awaited_since + kWatchPatience) return !awaited.empty();
    awaited.clear();
    memo().in_doubt = true;
    return false;
  }

  void Learn(const kube::Resource& resource, const Json& object) {
    if (kube::UidOf(object).empty()) return;  // A deletion may answer with a Status.
    const std::optional<std::string> version = owner_.families_.Learn(resource, object);
    if (!version) return;
    Awaited& awaited = memo().awaited[resource.plural];
    if (kube::IsNewer(*version, awaited.version)) awaited = {resource, *version};
    memo().awaited_since = now();
  }

  /// `each` gets every reply with the index of its request, and `then` runs after the last.
  void SendAll(const std::vector<kube::Request>& requests,
               const std::function<void(std::size_t, const Reply&)>& each, const Task& then) {
    calls_.clear();
    unanswered_ = requests.size();
    for (std::size_t i = 0; i < requests.size(); ++i) {
      calls_.push_back(owner_.api_.Send(requests[i], [=, this](const Reply& reply) {
        each(i, reply);
        if (--unanswered_ == 0) then();
      }));
    }
  }

  void Read(const std::vector<kube::Request>& reads, bool whole) {
    owners_read_ = !whole;
    const auto each = [this, reads](std::size_t i, const Reply& reply) {
      if (!reply) {
        stopped_ = true;  // If an owner is gone, its watch will say so.
        if (reply.error().code != Status::kNotFound) Complain(reads[i], reply.error());
      } else if (reads[i].verb == Verb::kGet) {
        Learn(reads[i].resource, *reply);
      } else {
        for (const Json& item : At(*reply, {"items"})) Learn(reads[i].resource, item);
      }
    };
    SendAll(reads, each, [this, whole] {
      if (stopped_) return Finish();
      if (whole) memo().in_doubt = false;
      Decide();
    });
  }

  void Carry(std::vector<Write> writes) {
    writes_ = std::move(writes);
    std::vector<kube::Request> requests;
    requests.reserve(writes_.size());
    for (const Write& write : writes_) requests.push_back(write.request);
    SendAll(
        requests, [this](std::size_t i, const Reply& reply) { OnWritten(writes_[i], reply); },
        [this] { Finish(); });
  }

  void OnWritten(const Write& write, const Reply& reply) {
    if (!reply)
      return Creates(write) ? OnNotCreated(write.request, reply.error())
                            : OnNotChanged(write.request, reply.error());
    Learn(write.request.resource, *reply);
    if (Creates(write) && !refused_ &&
        write.request.resource.Is(model::kGameServerSets) == memo().set_refused)
      memo().refusal.reset();
    if (const auto& report = write.report)
      owner_.events_.Post(report->resource, report->subject, report->notice);
  }

  /// After a conflict or a deletion, the change that we missed is on its way, and brings a new
  /// pass.
  void OnNotChanged(const kube::Request& request, const Status& status) {
    if (status.code != Status::kConflict && status.code != Status::kNotFound)
      return Complain(request, status);
    owner_.env_.log.Reach(Rare::kFleetWriteRaced);
  }

  void OnNotCreated(const kube::Request& request, const Status& status) {
    if (status.reason == kube::DryRunApi::kReason) return;
    if (status.IsTransient() || status.code == Status::kConflict) {
      owner_.env_.log.Reach(Rare::kCreationInDoubt);
      memo().in_doubt = true;
      // If that set is ours, the survey finds it. If the name is refused again, the next may be
      // free.
      const std::string& name = StringAt(request.body, {"metadata", "name"});
      if (status.code == Status::kConflict && std::exchange(memo().taken_name, name) == name)
        ++memo().set_attempt;
      return Complain(request, status);
    }
    if (std::exchange(refused_, true)) return;
    owner_.env_.log.Reach(Rare::kCreationRefused);
    memo().refusal = {"FailedCreate", fmt::format("A new {} is refused: {}", request.resource.kind,
                                                  WithoutGeneratedName(request, status.message))};
    memo().set_refused = request.resource.Is(model::kGameServerSets);
    memo().retry_at = now() + memo().backoff.Next(owner_.env_.runtime);
    WakeAt(now());
  }

  void Complain(const kube::Request& request, const Status& status) {
    outcome_ = Fail("cannot {} {}: {}", kube::IsWrite(request.verb) ? "write" : "read",
                    request.resource.plural, status.message);
  }

  // This may destroy the Pass.
  void Finish() { std::exchange(done_, nullptr)(Result<void>(outcome_)); }

  Reconciler& owner_;
  Root root_;
  kube::WorkQueue::Done done_;
  bool owners_read_ = false;
  bool stopped_ = false;
  bool refused_ = false;
  std::vector<Write> writes_;
  Result<void> outcome_;
  std::size_t unanswered_ = 0;
  std::vector<Handle> calls_;
};

Handle Reconciler::Step(const Root& root, kube::WorkQueue::Done done) {
  auto pass = std::make_shared<Pass>(*this, root, std::move(done));
  pass->Decide();
  return Handle(std::move(pass));
}

void Reconciler::Doubt() {
  for (auto& [root, memo] : memos_) memo.in_doubt = true;
}

}  // namespace scrim::fleet
