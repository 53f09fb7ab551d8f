#include "fakes/cluster/pod_worker.h"

#include "fakes/cluster/actor.h"
#include "model/agones_keys.h"

namespace scrim::fakes {
namespace {

constexpr int kKilled = 137;

Json StateOf(std::optional<int> exit_code) {
  Json state = Json::object();
  if (exit_code) state["terminated"]["exitCode"] = *exit_code;
  return state;
}

}  // namespace

PodWorker::PodWorker(Runtime& runtime, const RunnablePod& pod, std::unique_ptr<Sandbox> sandbox,
                     Task on_change)
    : runtime_(runtime),
      uid_(pod.meta.uid),
      policy_(pod.restart_policy),
      grace_(pod.grace),
      sandbox_(std::move(sandbox)),
      on_change_(std::move(on_change)) {
  for (const Container& container : pod.containers) {
    Slot& slot = slots_.emplace_back(Slot{container});
    container.status.exit_code ? RestartLater(slot)
                               : Start(slot, pod.phase == model::PodPhase::kRunning);
  }
  EndSidecarsIfAlone();
}

void PodWorker::Start(Slot& slot, bool resumed) {
  ContainerStatus& status = slot.spec.status;
  if (status.exit_code) status = {"", status.restarts + 1, std::nullopt, status.exit_code};
  if (status.id.empty())
    status.id = fmt::format("scrim://{}/{}/{}", uid_, slot.spec.name, status.restarts);
  slot.terminating = false;
  slot.failed_probes = 0;
  slot.started = runtime_.Now();
  slot.timer = {};
  slot.process =
      sandbox_->Start(slot.spec, resumed, [this, &slot](int code) { OnExit(slot, code); });
  // Only the sidecar answers probes here, so any other passes.
  const std::optional<LivenessProbe>& probe = slot.spec.probe;
  if (probe && probe->port == model::kSidecarHealthPort &&
      (probe->path == "/healthz" || probe->path == "/gshealthz"))
    ProbeIn(slot, probe->initial_delay);
}

void PodWorker::ProbeIn(Slot& slot, Duration delay) {
  slot.timer = runtime_.After(delay, [this, &slot] {
    const LivenessProbe& probe = *slot.spec.probe;
    const std::optional<http::Response> answer = sandbox_->Send(probe.port, {"GET", probe.path});
    slot.failed_probes = answer && answer->status == 200 ? 0 : slot.failed_probes + 1;
    slot.failed_probes < probe.failure_threshold ? ProbeIn(slot, probe.period)
                                                 : Terminate(slot, grace_);
  });
}

void PodWorker::Terminate(Slot& slot, Duration grace) {
  if (slot.process == nullptr || std::exchange(slot.terminating, true)) return;
  slot.timer = runtime_.After(grace, [this, &slot] { OnExit(slot, kKilled); });
  slot.process->Terminate();
}

void PodWorker::Stop(Duration grace) {
  if (deadline_) return;
  deadline_ = runtime_.Now() + grace;
  for (Slot& slot : slots_) {
    if (slot.process == nullptr) slot.timer = {};
    if (!slot.spec.sidecar) Terminate(slot, grace);
  }
  EndSidecarsIfAlone();
  on_change_();
}

void PodWorker::OnExit(Slot& slot, int code) {
  slot.process.reset();
  slot.timer = {};
  slot.spec.status.exit_code = code;
  if (runtime_.Now() - slot.started > 10min) slot.quick_exits = 0;
  RestartLater(slot);
  EndSidecarsIfAlone();
  on_change_();
}

bool PodWorker::WillRestart(const Slot& slot) const {
  return !deadline_ &&
         (slot.spec.sidecar || model::Restarts(policy_, slot.spec.status.exit_code.value_or(0)));
}

// The first restart comes at once, and later ones after 10s, doubling up to 5m.
void PodWorker::RestartLater(Slot& slot) {
  if (slot.holds > 0 || slot.process != nullptr || !WillRestart(slot)) return;
  const int exits = std::min(slot.quick_exits++, 6);
  const Duration delay = exits == 0 ? Duration(100ms) : std::min<Duration>(5s * (1 << exits), 5min);
  slot.timer = runtime_.After(delay, [this, &slot] {
    Start(slot, false);
    on_change_();
  });
}

void PodWorker::EndSidecarsIfAlone() {
  for (const Slot& slot : slots_) {
    if (!slot.spec.sidecar && (slot.process != nullptr || WillRestart(slot))) return;
  }
  if (!deadline_) deadline_ = runtime_.Now() + grace_;
  for (Slot& slot : slots_) {
    if (slot.process == nullptr) slot.timer = {};
    Terminate(slot, std::max<Duration>(*deadline_ - runtime_.Now(), 2s));
  }
}

Result<Handle> PodWorker::Crash(const std::string& container) {
  const auto slot =
      std::ranges::find(slots_, container, [](const Slot& each) { return each.spec.name; });
  if (slot == slots_.end() || finished()) return Fail("its container {} does not run", container);
  return Hold({&*slot});
}

Handle PodWorker::CrashAll() {
  std::vector<Slot*> all;
  all.reserve(slots_.size());
  for (Slot& slot : slots_) all.push_back(&slot);
  return Hold(std::move(all));
}

Handle PodWorker::Hold(std::vector<Slot*> slots) {
  for (Slot* slot : slots) {
    ++slot->holds;
    slot->timer = {};
    if (slot->process != nullptr) OnExit(*slot, kKilled);
  }
  return Handle(std::shared_ptr<void>(
      this, [alive = std::weak_ptr(alive_), slots = std::move(slots)](PodWorker* self) {
        if (alive.expired()) return;
        for (Slot* slot : slots) {
          --slot->holds;
          self->RestartLater(*slot);
        }
      }));
}

bool PodWorker::finished() const {
  return deadline_ &&
         std::ranges::all_of(slots_, [](const Slot& slot) { return slot.process == nullptr; });
}

Json PodWorker::Status() const {
  const auto runs = [](const Slot& slot) { return slot.process != nullptr; };
  const auto failed = [](const Slot& slot) {
    return !slot.spec.sidecar && slot.spec.status.exit_code != 0;
  };
  Json status = ReadyPatch(std::ranges::all_of(slots_, runs))["status"];
  status["phase"] = "Running";
  if (finished()) status["phase"] = std::ranges::any_of(slots_, failed) ? "Failed" : "Succeeded";
  for (const Slot& slot : slots_) {
    const ContainerStatus& known = slot.spec.status;
    Json entry = {{"name", slot.spec.name},
                  {"image", slot.spec.image},
                  {"containerID", known.id},
                  {"ready", runs(slot)},
                  {"restartCount", known.restarts},
                  {"state", StateOf(known.exit_code)},
                  {"lastState", StateOf(known.last_exit_code)}};
    if (runs(slot)) entry["state"]["running"]["startedAt"] = FormatTime(slot.started);
    status[slot.spec.sidecar ? "initContainerStatuses" : "containerStatuses"].push_back(
        std::move(entry));
  }
  return status;
}

}  // namespace scrim::fakes
