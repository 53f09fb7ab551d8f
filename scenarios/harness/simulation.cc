#include "scrim/simulation.h"

#include "io/os/disk_files.h"
#include "kube/meta.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/engine/scenario_draft.h"
#include "scenarios/engine/scenario_run.h"
#include "scenarios/engine/simulated_world.h"
#include "scenarios/harness/conversions.h"
#include "scenarios/harness/xds_state.h"

namespace scrim::harness {
namespace {

constexpr const char* kFileName = "scenario";
constexpr const char* kAllocatedVariable = "allocated";

/// Only a draft with a mistake is written as YAML, to give the mistake its line.
scenarios::Scenario ReadOrThrow(Files& files, const Json& draft) {
  Result<scenarios::Scenario> scenario = scenarios::ReadScenario(files, Document{kFileName, draft});
  if (scenario) return std::move(*scenario);
  const Json redacted = scenarios::RedactDraft(draft);
  const Result<scenarios::Scenario> located = scenarios::ReadDraft(files, kFileName, redacted);
  throw std::runtime_error(
      Printable(fmt::format("{}\n\n{}", (located ? scenario : located).error().message,
                            scenarios::DraftToYaml(redacted))));
}

/// Whether reading a later step may depend on this one: it binds a name, or makes a namespace, a
/// node or a kind.
bool DeclaresSomething(const scenarios::Step& step) {
  if (step.options.pick) return true;
  if (const auto* allocate = std::get_if<scenarios::AllocateStep>(&step.action))
    return !allocate->as.empty() && allocate->as != kAllocatedVariable;
  const auto* apply = std::get_if<scenarios::ApplyStep>(&step.action);
  const auto is_cluster_wide = [](const auto& manifest) { return !manifest.resource.namespaced; };
  return apply != nullptr &&
         (!apply->as.empty() || std::ranges::any_of(apply->manifests, is_cluster_wide));
}

Xds SnapshotOf(const fakes::FakeProxy& proxy) {
  auto state = std::make_shared<Xds::State>();
  state->config = proxy.config();
  for (const xds::ResourceType type : xds::kResourceTypes) {
    for (const auto& [name, resource] : proxy.resources().accepted(type))
      state->bytes[type][name] = resource.bytes;
  }
  return Xds(std::move(state));
}

}  // namespace

class Simulation::Run {
 public:
  explicit Run(const Scenario& given)
      : declarations_(DraftOf(given)),
        first_(ReadOrThrow(files_, declarations_)),
        world(first_, first_.seed, files_, trace_),
        run(world, first_, first_.seed, trace_) {
    scenario.header = given.header;
    declarations_.erase("always");
    declarations_.erase("params");
    declarations_["steps"] = Json::array();
  }

  void Start() {
    RunOrThrow([this] { return run.Start(); });
    for (std::size_t i = 0; i < first_.steps.size(); ++i)
      RunStep(first_.steps[i], first_.expanded["steps"][i]);
  }

  void ReadAndRun(const Json& step) {
    Json draft = declarations_;
    draft["steps"].push_back(step);
    scenarios::Scenario read = ReadOrThrow(files_, draft);
    for (std::size_t i = declarations_["steps"].size(); i < read.steps.size(); ++i) {
      if (scenarios::UsesAllocatorService(read.steps[i]) &&
          std::ranges::none_of(first_.steps, scenarios::UsesAllocatorService))
        throw std::runtime_error("the allocator service runs only if the first scenario uses it");
      RunStep(later_steps_.emplace_back(std::move(read.steps[i])), read.expanded["steps"][i]);
    }
  }

  void Settle() {
    RunOrThrow([this] { return run.context().WaitForBackgroundWork(); });
    RunOrThrow([this] { return run.Settle(); });
    has_ended_ = true;
  }

  Objects Read(const std::string& kind, kube::Key key) {
    const kube::Resource resource = ValueOrThrow(world.server().kinds().Named(kind))->resource;
    if (!resource.namespaced) key.ns.clear();
    Objects objects;
    for (const Json& object : ValueOrThrow(world.Read(resource, key)))
      objects.push_back(ToPublic(object));
    return objects;
  }

  Xds Proxy(std::size_t index) {
    const fakes::FakeProxy& proxy = *world.proxies().at(index);
    auto& [changes, snapshot] = snapshots_[index];
    if (!snapshot || changes != proxy.changes()) snapshot = SnapshotOf(proxy);
    changes = proxy.changes();
    return *snapshot;
  }

 private:
  void RunStep(const scenarios::Step& step, const Json& text) {
    RunOrThrow([&] {
      scenario.steps.push_back(ToPublic(text));
      if (DeclaresSomething(step)) declarations_["steps"].push_back(text);
      return run.Run(step);
    });
  }

  void RunOrThrow(const std::function<scenarios::StepResult<>()>& work) {
    if (has_ended_) throw std::runtime_error("the simulation has ended, or is running its check");
    has_ended_ = true;  // Stays so if the user's check throws.
    const std::optional<scenarios::StepFailure> failure = run.ChooseFailure(work());
    has_ended_ = failure.has_value();
    if (!failure) return;
    std::string text =
        fmt::format("step {}: {}\n", scenario.steps.size(), OneLine(failure->message));
    for (const std::string& cause : failure->causes) text += "  because " + OneLine(cause) + "\n";
    throw std::runtime_error(text + "\n" + ToYaml(scenario));
  }

  io::DiskFiles files_;
  Json declarations_;  // The header, and the steps for which DeclaresSomething is true.
  const scenarios::Scenario first_;
  std::deque<scenarios::Step> later_steps_;  // Checks in the background refer to theirs.
  scenarios::Trace trace_;
  std::map<std::size_t, std::pair<std::uint64_t, std::optional<Xds>>> snapshots_;
  bool has_ended_ = false;

 public:
  scenarios::SimulatedWorld world;
  scenarios::ScenarioRun run;
  Scenario scenario;
};

Simulation::Simulation(const Scenario& scenario, Check check)
    : run_(std::make_unique<Run>(scenario)) {
  if (check) {
    run_->run.context().AddInvariant("check", 0, 0s, [this, check = std::move(check)] {
      check(*this);
      return Result<void>();
    });
  }
  run_->Start();
}

Simulation::~Simulation() = default;

void Simulation::Step(const nlohmann::json& step) { run_->ReadAndRun(FromPublic(step)); }

void Simulation::Apply(const Objects& objects) {
  Json list;
  for (const nlohmann::json& object : objects) list.push_back(FromPublic(object));
  if (!objects.empty()) run_->ReadAndRun({{"apply", list}});
}

void Simulation::Advance(std::chrono::milliseconds span) {
  run_->ReadAndRun({{"advance", FormatDuration(span)}});
}

void Simulation::Inject(const nlohmann::json& fault) {
  run_->ReadAndRun({{"fault", FromPublic(fault)}});
}

std::optional<nlohmann::json> Simulation::Allocate(const nlohmann::json& spec,
                                                   const std::string& ns) {
  scenarios::StepContext& context = run_->run.context();
  const std::size_t misses = context.failed_tries().size();
  const Json allocate = {{"spec", FromPublic(spec)}, {"namespace", ns}, {"as", kAllocatedVariable}};
  run_->ReadAndRun({{"allocate", allocate}, {"try", true}});
  for (const scenarios::StepFailure& miss : context.failed_tries() | std::views::drop(misses)) {
    if (miss.message.starts_with("allocate: want Allocated")) return std::nullopt;
    if (miss.message.starts_with("allocate")) throw std::runtime_error(Printable(miss.message));
  }
  return Get(
      "gameserver/" + ValueOrThrow(context.ExpandVariable(fmt::format("${}", kAllocatedVariable))),
      ns);
}

void Simulation::Settle() { run_->Settle(); }

nlohmann::json Simulation::Get(const std::string& ref, const std::string& ns) const {
  const Strings parts = Split(ref, '/');
  if (parts.size() != 2 || parts[1].empty())
    throw std::runtime_error(Quote(ref) + " is not kind/name");
  const Objects found = run_->Read(parts[0], {ns, parts[1]});
  return found.empty() ? nlohmann::json() : found[0];
}

Objects Simulation::List(const std::string& kind, const std::string& ns) const {
  return run_->Read(kind, {.ns = ns});
}

std::vector<Xds> Simulation::Proxies() const {
  std::vector<Xds> proxies;
  for (std::size_t i = 0; i < run_->world.proxies().size(); ++i) proxies.push_back(run_->Proxy(i));
  return proxies;
}

Xds Simulation::Proxy() const { return run_->Proxy(0); }

const Scenario& Simulation::scenario() const { return run_->scenario; }

}  // namespace scrim::harness
