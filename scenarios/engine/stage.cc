#include "scenarios/engine/stage.h"

#include <algorithm>

#include "scenarios/engine/patient_api.h"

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

Attempt<> Stage::Run(Time deadline, const std::function<bool()>& done) {
  EventLoop& loop = world_.loop();
  while (true) {
    if (const auto& violation = world_.violation()) return Failed("{}", *violation);
    RETURN_IF_ERROR(PollChecks());
    RETURN_IF_ERROR(AdvanceActivities());
    if (done() || loop.Now() >= deadline) return {};
    Time until = std::min(deadline, activity_due_.value_or(deadline));
    for (const PendingCheck& check : checks_) until = std::min(until, check.deadline);
    loop.RunOnce(until);
  }
}

Attempt<> Stage::PollChecks() {
  for (auto check = checks_.begin(); check != checks_.end();) {
    const bool expired = world_.loop().Now() >= check->deadline;
    if (std::exchange(check->probed_at, world_.changes()) == world_.changes() && !expired) {
      ++check;
      continue;
    }
    const Timing& timing = check->timing;
    const Result<void> held = check->probe();
    if (!held && (timing.throughout || expired)) {
      Failure failure{
          fmt::format("{} ({} {})", held.error().message,
                      timing.throughout ? "throughout" : "within", FormatDuration(timing.span)),
          check->line};
      if (!check->tried) return tl::unexpected(std::move(failure));
      NoteMiss(std::move(failure));
      check = checks_.erase(check);
      continue;
    }
    check = held && (!timing.throughout || expired) ? checks_.erase(check) : std::next(check);
  }
  return {};
}

Attempt<> Stage::Wait(Duration span) {
  return Run(world_.loop().Now() + span, [] { return false; });
}

Attempt<> Stage::WaitUntil(const std::function<bool()>& done, Time deadline) {
  return Run(deadline, done);
}

Attempt<kube::Reply> Stage::Call(const kube::Request& request) {
  std::optional<kube::Reply> reply;
  const Handle call = SendPatiently(world_.loop(), world_.api(), request,
                                    [&reply](kube::Reply answer) { reply = std::move(answer); });
  RETURN_IF_ERROR(WaitUntil([&reply] { return reply.has_value(); }));
  kube::Reply answer = std::move(reply).value_or(kube::Reply());
  if (answer || !answer.error().IsTransient()) return answer;
  return Failed("the API stayed down for 1m: {}", answer.error().message);
}

Attempt<> Stage::Check(const Timing& timing, Probe probe) {
  checks_.push_back({line, timing, world_.loop().Now() + timing.span, std::move(probe), trying});
  if (timing.background) return PollChecks();
  return WaitUntil([this] { return checks_.empty() || checks_.back().timing.background; });
}

Attempt<> Stage::AdvanceActivities() {
  activity_due_.reset();
  for (const auto& activity : activities_) {
    ASSIGN_OR_RETURN(const std::optional<Time> due, activity->Advance());
    if (due) activity_due_ = std::min(*due, activity_due_.value_or(*due));
  }
  return {};
}

Attempt<> Stage::Finish() {
  return WaitUntil([this] { return checks_.empty() && !activity_due_; });
}

void Stage::NoteMiss(Failure failure) {
  if (failure.line == 0) failure.line = line;
  trace_.Note("miss", {{"line", failure.line}, {"message", failure.message}});
  misses_.push_back(std::move(failure));
}

Strings Stage::Reports() const {
  Strings reports;
  for (const auto& activity : activities_) reports.push_back(activity->Report());
  return reports;
}

void Stage::Bind(const std::string& variable, const kube::Resource& resource, kube::Key key) {
  bindings_[variable] = {resource, std::move(key)};
}

Result<std::string> Stage::Expand(const std::string& name) {
  if (!name.starts_with('$')) return name;
  const Strings path = Split(name.substr(1), '.');
  if (!bindings_.contains(path[0]))
    return Fail("{} has no value: the step that binds it was missed", name);
  const auto& [resource, key] = bindings_.at(path[0]);
  if (path.size() == 1) return key.name;
  ASSIGN_OR_RETURN(const std::vector<kube::ObjectPtr> objects, world_.Read(resource, key));
  if (objects.empty())
    return Fail("{} has no value: {} {} is gone", name, resource.kind, key.ToString());
  const Json* value = objects[0].get();
  for (std::size_t i = 1; i < path.size(); ++i) value = &MemberOrItem(*value, path[i]);
  if (StringAt(*value, {}).empty())
    return Fail("{} is not a name: it is {}", name,
                value->is_string() ? "empty" : value->type_name());
  return value->get<std::string>();
}

Result<kube::Key> Stage::KeyOf(const Ref& ref) {
  kube::Key key{ref.ns};
  ASSIGN_OR_RETURN(key.name, Expand(ref.name));
  if (key.ns.empty() && ref.name.starts_with('$'))
    key.ns = bindings_.at(Split(ref.name.substr(1), '.')[0]).second.ns;
  if (key.ns.empty()) key.ns = "default";
  if (!ref.resource.namespaced) key.ns.clear();
  return key;
}

}  // namespace scrim::scenarios
