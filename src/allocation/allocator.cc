#include "allocation/allocator.h"

namespace scrim::allocation {
namespace {

constexpr Histogram kAllocationDuration{"agones_gameserver_allocations_duration_seconds",
                                        "Seconds that allocations took.", 0.005, 15};

/// Time for the last replies to be sent before the process exits.
constexpr Duration kFlushTime = 100ms;

}  // namespace

void Allocator::Start(kube::Informer<model::GameServer>& servers,
                      kube::Informer<model::Node>& nodes) {
  context_ = std::make_unique<AllocationAttempt::SharedContext>(env_, api_, servers, nodes);
}

Future<apiserver::ApiResult<AllocationResult>> Allocator::Allocate(AllocationRequest request) {
  if (on_drained_) return tl::unexpected(kube::Status{.message = "this replica is stopping"});
  if (attempts_.size() >= kMaxPending) {
    return tl::unexpected(kube::Status{kube::Status::kTooManyRequests, "TooManyRequests",
                                       fmt::format("{} allocations are under way", kMaxPending)});
  }
  if (!gates_.counts_and_lists && request.UsesCountersOrLists()) {
    return tl::unexpected(kube::InvalidObject(
        kAllocations, "",
        {{"spec", "counters, lists and priorities need the feature gate CountsAndLists",
          kube::CauseType::kForbidden}}));
  }
  return Future<apiserver::ApiResult<AllocationResult>>::From([&](auto done) {
    const std::uint64_t id = next_id_++;
    const auto finish =
        [=, this, started = env_.runtime.Now(), scheduling = request.scheduling,
         dry_run = request.dry_run](const apiserver::ApiResult<AllocationResult>& result) {
          if (!dry_run) RecordMetrics(scheduling, result, started);
          Remove(id);
          done(result);
        };
    attempts_.try_emplace(id, *context_, id, std::move(request), finish);
    return Handle(std::shared_ptr<void>(this, [weak = std::weak_ptr(self_), id](void*) {
      if (const auto self = weak.lock()) (*self)->Remove(id);
    }));
  });
}

void Allocator::Remove(std::uint64_t id) {
  if (attempts_.erase(id) > 0) CheckDrained();
}

void Allocator::RecordMetrics(model::Scheduling scheduling,
                              const apiserver::ApiResult<AllocationResult>& result, Time started) {
  const std::string fleet =
      result && result->server ? ValueOf(result->server->labels, model::kFleetLabel) : "";
  env_.metrics.Observe(kAllocationDuration,
                       std::chrono::duration<double>(env_.runtime.Now() - started).count(),
                       {{"status", result ? NameOf(result->state) : "error"},
                        {"fleet_name", fleet.empty() ? "none" : fleet},
                        {"scheduling_strategy", model::NameOf(scheduling)},
                        {"cluster_name", "none"},
                        {"is_multicluster", "false"}});
  if (!result) env_.log.Warn("an allocation has failed: {}", result.error().message);
}

void Allocator::Drain(Task done) {
  on_drained_ = std::move(done);
  if (context_ != nullptr) {
    context_->stopping = true;
    context_->waiting.ResumeAll();
  }
  CheckDrained();
}

void Allocator::CheckDrained() {
  if (on_drained_ && attempts_.empty()) drained_ = env_.runtime.After(kFlushTime, on_drained_);
}

}  // namespace scrim::allocation
