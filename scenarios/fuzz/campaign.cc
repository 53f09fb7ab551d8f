#include "scenarios/fuzz/campaign.h"

#include "base/rare.h"
#include "scenarios/engine/invariants/excuse.h"
#include "scenarios/engine/scenario_text.h"
#include "scenarios/fuzz/invent.h"
#include "scenarios/fuzz/shrink.h"

namespace scrim::scenarios {

namespace {

/// A draft without its seed, faults and pauses.
Json StoryOf(Json draft) {
  draft.erase("seed");
  std::erase_if(draft["steps"].get_ref<Json::array_t&>(), [](const Json& step) {
    return step.contains("fault") || step.contains("advance");
  });
  return draft;
}

}  // namespace

std::string Trial::Name() const {
  return fmt::format("{}{}seed {}", origin, origin.empty() ? "" : " ", seed);
}

Trial Campaign::Plan(std::size_t run) const {
  if (fabrics_.empty())
    return {.seed = first_seed_ + run, .draft = InventScenario(first_seed_ + run)};
  const Fabric& fabric = fabrics_[run % fabrics_.size()];
  const std::uint64_t seed = first_seed_ + run / fabrics_.size();
  return {fabric.file, seed, seed == 1 ? fabric.draft : Weave(fabric, seed, strict_)};
}

RunResult Campaign::Try(const Json& draft) const {
  const Result<Scenario> scenario = ReadDraft(files_, "draft", draft);
  if (!scenario) return {.verdict = Verdict::kMistake, .message = scenario.error().message};
  return Simulate(*scenario, scenario->seed, files_);
}

Json Campaign::Shrink(const Trial& failure) const {
  const std::string symptom = SymptomOf(failure.result);
  if (symptom.empty()) return failure.draft;
  // Without the steps that lead up to it, a check would fail on any controller.
  const bool of_a_step = !symptom.starts_with("invariant ");
  const Json story = StoryOf(failure.draft);
  return scenarios::Shrink(failure.draft, [&](const Json& draft) {
    return (!of_a_step || StoryOf(draft) == story) && SymptomOf(Try(draft)) == symptom;
  });
}

bool Findings::Add(const Trial& trial) {
  for (const std::string& name : trial.result.reached) ++reached_[name];
  if (trial.result.verdict == Verdict::kPassed) {
    ++passed_;
    return false;
  }
  ++failed_;
  const auto [entry, is_new] =
      by_symptom_.emplace(trial.origin + SymptomOf(trial.result), failures_.size());
  if (is_new) failures_.push_back({trial});
  ++failures_[entry->second].count;
  return is_new;
}

std::string Findings::Coverage(const Strings& faults) const {
  const auto describe = [this](const char* noun, Strings names) {
    const std::size_t all = names.size();
    std::erase_if(names, [this](const std::string& name) { return reached_.contains(name); });
    if (names.empty()) return fmt::format("{}: all {} were reached\n", noun, all);
    return fmt::format("{}: {} of {} were never reached:\n  {}\n", noun, names.size(), all,
                       Join(names, "\n  "));
  };
  std::string excuses;
  for (const std::string_view name : kExcuseNames) {
    const auto used = reached_.find(std::string(name));
    if (used != reached_.end())
      excuses += fmt::format("  {}: {}\n", name, Counted(used->second, "run"));
  }
  return (excuses.empty() ? "excuses: none was used\n"
                          : "excuses that invariants used:\n" + excuses) +
         describe("faults", faults) +
         describe("rare branches", {kRareNames.begin(), kRareNames.end()});
}

}  // namespace scrim::scenarios
