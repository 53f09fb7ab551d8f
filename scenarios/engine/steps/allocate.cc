#include "allocation/allocation_request.h"
#include "model/fleet.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/load/shortage.h"
#include "scenarios/engine/send_with_retries.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// An `expect` reads the store directly, and the allocators' caches see that state a moment later.
constexpr Duration kAllocatorCacheDelay = 100ms;

StepResult<> CheckAllocationReply(StepContext& context, const AllocateStep& step,
                                  const std::string& action, const kube::Reply& reply) {
  RETURN_IF_ERROR(CheckRejection(action, reply ? Result<void>() : Fail("{}", reply.error().message),
                                 step.rejected));
  if (!reply) return {};
  const std::string& granted = StringAt(*reply, {"status", "gameServerName"});
  if (!granted.empty()) context.subjects = {{model::kGameServers, {step.request.key.ns, granted}}};
  if (const std::string& state = StringAt(*reply, {"status", "state"}); state != step.state) {
    StepFailure failure{fmt::format("{}: want {}, have {}", action, step.state, state)};
    if (granted.empty() && !context.has_try)
      AddFleetsOfRequest(context.world(), step.request, failure);
    return tl::unexpected(std::move(failure));
  }
  const Result<Json> has = context.ExpandVariablesIn(step.has);
  if (!has) return FailStep("{}: {}", action, has.error().message);
  if (const auto mismatch = FirstMismatch(*has, *reply, context.RedactionForChecks()))
    return FailStep("{}: the reply's {}", action, *mismatch);
  return {};
}

}  // namespace

void AddFleetsOfRequest(World& world, const kube::Request& allocation, StepFailure& failure) {
  auto request = Decode(allocation.body, allocation::ReadAllocationRequest)
                     .value_or(allocation::AllocationRequest());
  request.ns = allocation.key.ns;
  for (const Json& fleet : FleetsSelectedBy(world, request)) {
    const kube::Key key = kube::KeyOf(fleet);
    const Json& status = fleet["status"];
    failure.causes.push_back(fmt::format(
        "{} has {} Ready and {} Allocated servers for {} replicas",
        DescribeObject(model::kFleets, key), status["readyReplicas"].number_or(0),
        status["allocatedReplicas"].number_or(0), fleet["spec"]["replicas"].number_or(0)));
    failure.subjects.push_back({model::kFleets, key});
  }
  if (!failure.subjects.empty()) return;
  failure.causes.push_back(fmt::format(
      "no Fleet in {} gives its servers the labels that the request selects", allocation.key.ns));
  for (const Json& server :
       world.Read(model::kGameServers, allocation.key).value_or(std::vector<Json>())) {
    const auto selects = [&server](const auto& one) {
      return one.labels.Matches(kube::LabelsOf(server));
    };
    if (std::ranges::none_of(request.selectors, selects)) continue;
    failure.causes.clear();
    failure.subjects = {{model::kGameServers, kube::KeyOf(server)}};
    return;
  }
}

StepResult<> RunStep(StepContext& context, const AllocateStep& step) {
  if (!context.has_try) RETURN_IF_ERROR(context.Wait(kAllocatorCacheDelay));
  std::vector<kube::Reply> replies;
  std::vector<Handle> calls;
  calls.reserve(step.times);
  for (int i = 0; i < step.times; ++i) {
    calls.push_back(
        SendWithRetries(context.world().loop(), context.world().allocations(step.via), step.request,
                        [&replies](kube::Reply reply) { replies.push_back(std::move(reply)); }));
  }
  RETURN_IF_ERROR(context.WaitUntil([&] { return replies.size() == calls.size(); }));
  for (std::size_t i = 0; i < replies.size(); ++i) {
    const std::string action =
        step.times == 1 ? "allocate" : fmt::format("allocate, reply {} of {}", i + 1, step.times);
    RETURN_IF_ERROR(CheckAllocationReply(context, step, action, replies[i]));
  }
  if (!step.as.empty())
    context.BindVariable(step.as, model::kGameServers, kube::KeyOf(*replies[0]));
  return {};
}

}  // namespace scrim::scenarios
