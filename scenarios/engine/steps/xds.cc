#include "fakes/xds/proto_json.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/steps/proxy_check.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

using HeldResources = std::map<std::string, fakes::ProxyResources::AcceptedResource>;

Result<void> CheckNamedResource(const XdsStep& step, const Json& has, const HeldResources& held) {
  const auto found = held.find(step.name);
  if (step.absent)
    return found == held.end() ? Result<void>() : Fail("want it absent, but it exists");
  if (found == held.end()) {
    const auto names = std::views::keys(held);
    return Fail("it does not exist{}", Suggest(step.name, {names.begin(), names.end()}));
  }
  const auto mismatch = FirstMismatch(has, fakes::ResourceToJson(step.type, found->second.bytes));
  return mismatch ? Fail("{}", *mismatch) : Result<void>();
}

Result<void> CheckResourceCount(const XdsStep& step, const Json& has, const HeldResources& held) {
  constexpr std::size_t kMaxNamed = 5;
  Strings counted;
  for (const auto& [name, resource] : held) {
    if (has.empty() || MatchesPattern(has, fakes::ResourceToJson(step.type, resource.bytes)))
      counted.push_back(name);
  }
  const auto mismatch = FirstMismatch(step.count, counted.size(), {}, "count");
  if (!mismatch) return {};
  if (counted.size() > kMaxNamed) {
    counted.resize(kMaxNamed);
    counted.emplace_back("...");
  }
  return Fail("{}{}{}", *mismatch, counted.empty() ? "" : "; counted: ", Join(counted));
}

}  // namespace

Result<void> EvaluateCheck(StepContext& context, const XdsStep& step) {
  CheckCache& cache = context.check_cache();
  ASSIGN_OR_RETURN(const Json has, context.ExpandVariablesIn(step.has));
  const bool pattern_changed = cache.pattern != has;
  cache.pattern = has;
  const auto check = [&](const fakes::FakeProxy& proxy) {
    const HeldResources& held = proxy.resources().accepted(step.type);
    return step.name.empty() ? CheckResourceCount(step, has, held)
                             : CheckNamedResource(step, has, held);
  };
  const std::string& type = kXdsTypeNames[static_cast<std::size_t>(step.type)];
  constexpr std::string_view kPrefix = "service-";
  return CheckEveryProxy(
      context, {.subject = std::string(Trim(fmt::format("xds {} {}", type, step.name))),
                .host = step.name.starts_with(kPrefix) ? step.name.substr(kPrefix.size()) : "",
                .inputs_changed = pattern_changed,
                .check = check});
}

}  // namespace scrim::scenarios
