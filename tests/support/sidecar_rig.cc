#include "tests/support/sidecar_rig.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

http::Request RequestFor(const std::string& line, const std::string& body) {
  const Strings words = Split(line, ' ');
  const Strings target = Split(words[1] + "?", '?');
  return {words[0], target[0], target[1], {}, body};
}

SidecarRig::Answer AnswerIn(const std::optional<http::Response>& response) {
  if (!response) return {};
  return {response->status, ParseJson(response->body).value_or(Json(response->body))};
}

}  // namespace

SidecarRig::SidecarRig(std::uint64_t seed) : Simulation(seed) {
  Put(Yaml(R"(
    apiVersion: agones.dev/v1
    kind: GameServer
    metadata: {name: duel}
    spec: {template: {}, health: {periodSeconds: 1, failureThreshold: 3}}
    status:
      state: Scheduled
      counters: {rooms: {count: 1, capacity: 10}}
      lists: {guests: {capacity: 5, values: [ann]}}
      players: {capacity: 2})"));
  changes_ = server.store().OnChange([this](const fakes::Change& change) {
    if (change.Is(model::kGameServers) && change.user != "test") ++writes;
  });
}

void SidecarRig::Start(const Strings& arguments, StringMap variables) {
  variables.insert({{"GAMESERVER_NAME", "duel"}, {"POD_NAMESPACE", "default"}});
  app::SidecarOptions options;
  Flags flags("scrim-sidecar", "");
  options.AddTo(flags);
  Must(flags.Parse(arguments, variables));
  Must(options.Check());
  sidecar.reset();
  sidecar_process.emplace(
      runtime, [this](Severity, std::string_view message) { log += std::string(message) + "\n"; });
  sidecar_process->OnExit([this] { sidecar.reset(); });
  sidecar.emplace(
      app::Sidecar::Parts{sidecar_process->env(), *sidecar_process, ports, files, sidecar_api},
      options);
  runtime.RunFor(100ms);
}

SidecarRig::Answer SidecarRig::Call(const std::string& line, const std::string& body, int port) {
  return AnswerIn(ports.Send(port, RequestFor(line, body)));
}

SidecarRig::Answer SidecarRig::CallAndWait(const std::string& line, const std::string& body) {
  const auto answer = std::make_shared<std::optional<Answer>>();
  ports.Call(9358, RequestFor(line, body),
             [answer](const auto& response) { *answer = AnswerIn(response); });
  for (const Time end = runtime.Now() + 1min; !*answer && runtime.Now() < end;)
    runtime.RunOnce(end);
  return answer->value_or(Answer());
}

std::shared_ptr<Feed> SidecarRig::Watch() {
  return ports.Send(9358, {"GET", "/watch/gameserver"}).value().feed;
}

Json SidecarRig::Stored() { return *server.store().Find(model::kGameServers, {"default", "duel"}); }

void SidecarRig::Change(const std::string& patch) {
  Must(server.Serve(
      {kube::Verb::kMergePatch, model::kGameServers, {"default", "duel"}, "", Yaml(patch)},
      "test"));
}

void SidecarRig::AllocateElsewhere() {
  Change(fmt::format("{{status: {{state: Allocated}}, metadata: {{annotations: {{{}: n{}}}}}}}",
                     model::kLastAllocatedAnnotation, ++allocations_));
}

std::string SidecarRig::Fate() const {
  const auto& outcome = sidecar_process->outcome();
  if (!outcome) return "running";
  return *outcome ? "exited" : outcome->error().message;
}

std::vector<Json> Drain(Feed& watch) {
  std::vector<Json> servers;
  while (const auto line = watch.Next()) servers.push_back(Must(ParseJson(*line))["result"]);
  return servers;
}

}  // namespace scrim::tests
