#include "allocation/allocator.h"

#include "allocation/grant.h"
#include "allocation/schema.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {
namespace {

constexpr Histogram kAllocationDuration{"agones_gameserver_allocations_duration_seconds",
                                        "Seconds that allocations took.", 0.005, 12};

/// Lets the last replies leave before the process does.
constexpr Duration kFlushTime = 100ms;

const char* NameOf(Verdict::State state) {
  constexpr std::array kNames{"Allocated", "UnAllocated", "Contention"};
  return kNames[static_cast<std::size_t>(state)];
}

kube::Status OnlyCreation() {
  return {405, "MethodNotAllowed", "a GameServerAllocation can only be created"};
}

/// The GameServerAllocation that was posted, with its defaults and its status.
Json Answer(Json object, const Verdict& verdict) {
  Json& status = object["status"] = {{"gameServerName", ""}, {"source", ""}};
  if (verdict.server) {
    const model::GameServer& server = *verdict.server;
    status = model::StatusJson(server.status);
    status.erase("players");
    status.erase("reservedUntil");
    status["gameServerName"] = object["metadata"]["name"] = server.meta.key.name;
    status["source"] = "local";
    status["metadata"] = {{"labels", server.labels}, {"annotations", server.annotations}};
    object["metadata"]["annotations"][kGrantAnnotation] = verdict.token;
  }
  status["state"] = NameOf(verdict.state);
  return object;
}

}  // namespace

apiserver::Endpoint Allocator::endpoint() {
  return {.resource = kAllocations,
          .verbs = {"create"},
          .short_names = {"gsa"},
          .schema = AllocationSchema(),
          .storage = this};
}

void Allocator::Start(kube::Informer<model::GameServer>& servers,
                      const kube::Informer<model::Node>& nodes) {
  shared_ = std::make_unique<Attempt::Shared>(env_, api_, servers, nodes);
}

Handle Allocator::Send(kube::Request request, ReplyCallback done) {
  apiserver::Outcome<Order> order = Admit(request);
  if (!order) {
    return env_.runtime.After(
        0s, [status = order.error(), done = std::move(done)] { done(tl::unexpected(status)); });
  }
  const Time now = env_.runtime.Now();
  const model::Scheduling scheduling = order->scheduling;
  Json& object = request.body;
  object["metadata"]["namespace"] = order->ns;
  object["metadata"]["creationTimestamp"] = FormatTime(now);
  object["spec"]["scheduling"] = model::NameOf(scheduling);

  auto caller = std::make_shared<ReplyCallback>(std::move(done));
  const std::uint64_t id = next_id_++;
  const auto finish = [=, this, weak = std::weak_ptr(caller), dry_run = request.dry_run,
                       object = std::move(object)](const apiserver::Outcome<Verdict>& outcome) {
    if (!dry_run) Observe(scheduling, outcome, now);
    attempts_.erase(id);
    CheckDrained();
    if (const auto waiting = weak.lock())
      (*waiting)(
          outcome.map([&object](const Verdict& verdict) { return Answer(object, verdict); }));
  };
  attempts_.try_emplace(id, *shared_, std::move(*order), request.dry_run, finish);
  return Handle(std::move(caller));
}

Handle Allocator::Watch(kube::WatchRequest /*request*/, kube::WatchCallbacks callbacks) {
  return env_.runtime.After(0s, [end = std::move(callbacks.on_end)] { end(OnlyCreation()); });
}

apiserver::Outcome<Order> Allocator::Admit(const kube::Request& request) const {
  const auto invalid = [&request](kube::Violation violation) {
    return tl::unexpected(
        kube::InvalidObject(kAllocations, kube::KeyOf(request.body).name, {std::move(violation)}));
  };
  if (request.verb != kube::Verb::kCreate) return tl::unexpected(OnlyCreation());
  if (on_drained_) return tl::unexpected(kube::Status{.message = "this replica is stopping"});
  if (attempts_.size() >= kMaxPending) {
    return tl::unexpected(kube::Status{kube::Status::kTooManyRequests, "TooManyRequests",
                                       fmt::format("{} allocations are under way", kMaxPending)});
  }
  auto order = Decode(request.body, ReadOrder);
  if (!order) return invalid({order.error().place, order.error().problem});
  if (!gates_.counts_and_lists && order->UsesCountersOrLists())
    return invalid({"spec", "counters, lists and priorities need the feature gate CountsAndLists"});
  order->ns = request.key.ns;
  return std::move(*order);
}

void Allocator::Observe(model::Scheduling scheduling, const apiserver::Outcome<Verdict>& outcome,
                        Time started) {
  const std::string fleet =
      outcome && outcome->server ? ValueOf(outcome->server->labels, model::kFleetLabel) : "";
  env_.metrics.Observe(kAllocationDuration,
                       std::chrono::duration<double>(env_.runtime.Now() - started).count(),
                       {{"status", outcome ? NameOf(outcome->state) : "error"},
                        {"fleet_name", fleet.empty() ? "none" : fleet},
                        {"scheduling_strategy", model::NameOf(scheduling)},
                        {"cluster_name", "none"},
                        {"is_multicluster", "false"}});
  if (!outcome) env_.log.Warn("an allocation has failed: {}", outcome.error().message);
}

void Allocator::Drain(Task done) {
  on_drained_ = std::move(done);
  CheckDrained();
}

void Allocator::CheckDrained() {
  if (on_drained_ && attempts_.empty()) drained_ = env_.runtime.After(kFlushTime, on_drained_);
}

}  // namespace scrim::allocation
