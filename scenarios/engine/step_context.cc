#include "scenarios/engine/step_context.h"

#include <algorithm>

#include "base/hash.h"
#include "scenarios/engine/failure_causes.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/send_with_retries.h"

namespace scrim::scenarios {
namespace {

/// Null if there is none.
const Json& MemberOrItem(const Json& value, const std::string& key) {
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
    if (key == std::to_string(i)) return value[i];
  }
  return At(value, {key});
}

}  // namespace

StepResult<> StepContext::RunLoop(Time deadline, const std::function<bool()>& done) {
  EventLoop& loop = world_.loop();
  while (true) {
    if (const auto& violation = world_.violation()) return FailStep("{}", *violation);
    if (is_cancelled_ && is_cancelled_()) return FailStep("interrupted");
    RETURN_IF_ERROR(PollInvariants());
    RETURN_IF_ERROR(PollChecks());
    RETURN_IF_ERROR(RunDueActivities());
    if (done() || loop.Now() >= deadline) return {};
    Time until = std::min(deadline, next_activity_due_.value_or(deadline));
    for (const PendingCheck& check : checks_) until = std::min(until, check.deadline);
    for (const WatchedInvariant& invariant : invariants_) {
      if (!invariant.has_started) until = std::min(until, invariant.from);
    }
    loop.RunOnce(until);
  }
}

void StepContext::AddInvariant(std::string name, int its_line, Duration from, Condition condition) {
  WatchedInvariant& invariant = invariants_.emplace_back();
  invariant.name = std::move(name);
  invariant.line = its_line;
  invariant.from = world_.loop().Now() - trace_.Elapsed() + from;
  invariant.condition = std::move(condition);
}

StepResult<> StepContext::PollInvariants() {
  for (WatchedInvariant& invariant : invariants_) {
    const bool has_started = world_.loop().Now() >= invariant.from;
    if (invariant.evaluated_at_change_count == world_.change_count() &&
        invariant.has_started == has_started)
      continue;
    invariant.evaluated_at_change_count = world_.change_count();
    invariant.has_started = has_started;
    invariant.cache.failure_is_final = has_started;
    current_check_cache_ = &invariant.cache;
    const Result<void> result = invariant.condition();
    invariant.has_held = invariant.has_held || result.has_value();
    if (result || !has_started) continue;
    const char* history = invariant.has_held ? "" : " has never held";
    const char* hint =
        invariant.has_held ? "" : " (if the cluster is still starting, give a later from)";
    return tl::unexpected(StepFailure{
        .message = fmt::format("{}{}{}: {}{}", kUserInvariantPrefix, invariant.name + "\"", history,
                               result.error().message, hint),
        .line = invariant.line,
        .subjects = invariant.cache.subjects});
  }
  return {};
}

StepResult<> StepContext::PollChecks() {
  for (auto check = checks_.begin(); check != checks_.end();) {
    const bool expired = world_.loop().Now() >= check->deadline;
    if (check->evaluated_at_change_count == world_.change_count() && !expired) {
      ++check;
      continue;
    }
    check->evaluated_at_change_count = world_.change_count();
    const CheckTiming& timing = check->timing;
    current_check_cache_ = check->cache.get();
    check->cache->failure_is_final = timing.throughout || expired;
    const Result<void> result = check->condition();
    if (!result && check->cache->failure_is_final) {
      StepFailure failure{
          fmt::format("{}{} ({} {})", check->included_at, result.error().message,
                      timing.throughout ? "throughout" : "within", FormatDuration(timing.duration)),
          check->line};
      failure.subjects = check->cache->subjects;
      if (!check->has_try) return tl::unexpected(std::move(failure));
      RecordFailedTry(std::move(failure));
      check = checks_.erase(check);
      continue;
    }
    const bool passed = result && (!timing.throughout || expired);
    check = passed ? checks_.erase(check) : std::next(check);
  }
  return {};
}

StepResult<> StepContext::Wait(Duration duration) {
  return RunLoop(world_.loop().Now() + duration, [] { return false; });
}

StepResult<> StepContext::WaitUntil(const std::function<bool()>& done, Time deadline) {
  return RunLoop(deadline, done);
}

StepResult<kube::Reply> StepContext::CallApi(const kube::Request& request) {
  ASSIGN_OR_RETURN(std::vector<kube::Reply> replies, CallApiConcurrently({request}));
  return std::move(replies[0]);
}

StepResult<std::vector<kube::Reply>> StepContext::CallApiConcurrently(
    const std::vector<kube::Request>& requests) {
  std::vector<kube::Reply> replies(requests.size());
  std::size_t answered = 0;
  std::vector<Handle> calls;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto keep = [&replies, &answered, i](kube::Reply reply) {
      replies[i] = std::move(reply);
      ++answered;
    };
    calls.push_back(SendWithRetries(world_.loop(), world_.api(), requests[i], keep));
  }
  RETURN_IF_ERROR(WaitUntil([&] { return answered == requests.size(); }));
  for (const kube::Reply& reply : replies) {
    if (!reply && reply.error().IsTransient())
      return FailStep("the API stayed down for 1m: {}", reply.error().message);
  }
  return replies;
}

StepResult<> StepContext::RunCheck(const CheckTiming& timing, Condition condition) {
  checks_.push_back({line, timing, world_.loop().Now() + timing.duration, std::move(condition),
                     has_try, included_at});
  if (timing.background) return PollChecks();
  return WaitUntil([this] { return checks_.empty() || checks_.back().timing.background; });
}

StepResult<> StepContext::RunDueActivities() {
  next_activity_due_.reset();
  for (const auto& activity : activities_) {
    ASSIGN_OR_RETURN(const std::optional<Time> due, activity->RunDueWork());
    if (due) next_activity_due_ = std::min(*due, next_activity_due_.value_or(*due));
  }
  return {};
}

StepResult<> StepContext::WaitForBackgroundWork() {
  return WaitUntil([this] {
    return checks_.empty() && !next_activity_due_ &&
           std::ranges::all_of(invariants_, &WatchedInvariant::has_started);
  });
}

void StepContext::RecordFailedTry(StepFailure failure) {
  if (failure.line == 0) {
    failure.line = line;
    failure.message.insert(0, included_at);
  }
  RedactExpandedSecrets(failure);
  trace_.Record("miss", {{"line", failure.line}, {"message", failure.message}});
  failed_tries_.push_back(std::move(failure));
}

std::uint64_t StepContext::NextSeedFor(const std::string& purpose) {
  const int number = ++seeds_given_[purpose];
  return Hash(fmt::format("{} {}", purpose, number), seed_);
}

void StepContext::Diagnose(StepFailure& failure) {
  const FailureCauses found = FindFailureCauses(world_, trace_.recent_changes(), failure.subjects);
  if (!failure.names_its_cause)
    failure.causes.insert(failure.causes.end(), found.lines.begin(), found.lines.end());
  // A failure that is about no object, such as a proxy's, may follow from any change.
  failure.last_changes = trace_.recent_changes().Describe(found.concerned);
  failure.at = trace_.Elapsed();
  RedactExpandedSecrets(failure);
}

void StepContext::RedactExpandedSecrets(StepFailure& failure) const {
  const Redaction redaction(Redaction::Subject::kSecret);
  for (const std::string& secret : expanded_secrets_) {
    failure.message = redaction.RedactMessage(std::move(failure.message), secret);
    for (std::string& cause : failure.causes)
      cause = redaction.RedactMessage(std::move(cause), secret);
  }
}

void StepContext::BindVariable(const std::string& variable, const kube::Resource& resource,
                               kube::Key key) {
  bindings_[variable] = {resource, std::move(key)};
}

Result<Json> StepContext::ValueOfVariable(const std::string& name) {
  const Strings path = Split(name.substr(1), '.');
  if (!bindings_.contains(path[0]))
    return Fail("{} has no value: the step that binds it was missed", name);
  const auto& [resource, key] = bindings_.at(path[0]);
  if (path.size() == 1) return key.name;
  ASSIGN_OR_RETURN(const std::vector<Json> objects, world_.Read(resource, key));
  if (objects.empty())
    return Fail("{} has no value: {} {} is gone", name, resource.kind, key.ToString());
  const Json* value = objects.data();
  Redaction redaction = trace_.RedactionFor();
  for (std::size_t i = 1; i < path.size(); ++i) {
    redaction = redaction.ForChild(*value, path[i]);
    value = &MemberOrItem(*value, path[i]);
  }
  redaction.Apply(*value, [this](const std::string& secret) {
    expanded_secrets_.insert(secret);
    return secret;
  });
  return *value;
}

Result<std::string> StepContext::ExpandVariable(const std::string& name) {
  if (!name.starts_with('$')) return name;
  ASSIGN_OR_RETURN(const Json value, ValueOfVariable(name));
  if (value.text().empty())
    return Fail("{} is not a name: it is {}", name,
                value.is_string() ? "empty" : value.type_name());
  return value.text();
}

Result<Json> StepContext::ExpandVariablesIn(const Json& pattern) {
  if (bindings_.empty()) return pattern;
  return ExpandPattern(pattern, [this](const std::string& text) -> Result<Json> {
    if (!bindings_.contains(Split(text.substr(1), '.')[0])) return text;
    ASSIGN_OR_RETURN(Json value, ValueOfVariable(text));
    if (value.is_null()) return Fail("{} has no value", text);
    return value;
  });
}

Result<kube::Key> StepContext::ResolveKey(const ObjectRef& ref) {
  kube::Key key{ref.ns};
  ASSIGN_OR_RETURN(key.name, ExpandVariable(ref.name));
  if (key.ns.empty() && ref.name.starts_with('$'))
    key.ns = bindings_.at(Split(ref.name.substr(1), '.')[0]).second.ns;
  if (key.ns.empty()) key.ns = "default";
  if (!ref.resource.namespaced) key.ns.clear();
  return key;
}

}  // namespace scrim::scenarios
