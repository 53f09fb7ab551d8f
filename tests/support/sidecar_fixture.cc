#include "tests/support/sidecar_fixture.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

http::Request RequestFor(const std::string& line, const std::string& body) {
  const Strings words = Split(line, ' ');
  const Strings target = Split(words[1] + "?", '?');
  return {words[0], target[0], target[1], {}, body};
}

SidecarFixture::RestResponse ToRestResponse(const std::optional<http::Response>& response) {
  if (!response) return {};
  return {response->status, ParseJson(response->body).value_or(Json(response->body))};
}

}  // namespace

SidecarFixture::SidecarFixture(std::uint64_t seed) : FakeApiFixture(seed) {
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
  changes_ = server.store().OnChange([this](const fakes::StoreChange& change) {
    if (change.Is(model::kGameServers) && change.user != "test") ++writes;
  });
}

void SidecarFixture::Start(const Strings& arguments, StringMap variables) {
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
  sidecar.emplace(app::Sidecar::Dependencies{sidecar_process->env(), *sidecar_process, ports, files,
                                             sidecar_api},
                  options);
  runtime.RunFor(100ms);
}

SidecarFixture::RestResponse SidecarFixture::Call(const std::string& line, const std::string& body,
                                                  int port) {
  return ToRestResponse(SendAtOnce(port, RequestFor(line, body)));
}

SidecarFixture::RestResponse SidecarFixture::CallAndWait(const std::string& line,
                                                         const std::string& body) {
  const auto answer = std::make_shared<std::optional<RestResponse>>();
  const Handle call =
      ports.Send(9358, RequestFor(line, body)).Await(runtime, [answer](const auto& response) {
        *answer = ToRestResponse(response);
      });
  for (const Time end = runtime.Now() + 1min; !*answer && runtime.Now() < end;)
    runtime.RunOnce(end);
  return answer->value_or(RestResponse());
}

std::shared_ptr<MessageStream> SidecarFixture::Watch() {
  return SendAtOnce(9358, {"GET", "/watch/gameserver"}).value().stream;
}

Json SidecarFixture::Stored() {
  return server.store().Find(model::kGameServers, {"default", "duel"});
}

void SidecarFixture::PatchStored(const std::string& patch) {
  Must(server.Serve(
      {kube::Verb::kMergePatch, model::kGameServers, {"default", "duel"}, "", Yaml(patch)},
      "test"));
}

void SidecarFixture::AllocateElsewhere() {
  PatchStored(
      fmt::format("{{status: {{state: Allocated}}, metadata: {{annotations: {{{}: n{}}}}}}}",
                  model::kLastAllocatedAnnotation, ++allocations_));
}

std::string SidecarFixture::ExitStatus() const {
  const auto& outcome = sidecar_process->exit_result();
  if (!outcome) return "running";
  return *outcome ? "exited" : outcome->error().message;
}

std::vector<Json> ReadQueuedServers(MessageStream& watch) {
  std::vector<Json> servers;
  while (const auto line = watch.Next()) servers.push_back(Must(ParseJson(*line))["result"]);
  return servers;
}

}  // namespace scrim::tests
