#include "scenarios/engine/load/running_matches.h"

#include "model/game_server.h"

namespace scrim::scenarios {
namespace {

Json ReadOneOrNull(World& world, const kube::Resource& resource, const kube::Key& key) {
  const auto found = world.Read(resource, key);
  return found && !found->empty() ? found->front() : Json();
}

}  // namespace

void RunningMatches::Start(Duration requested_at, const kube::Key& server, Duration length,
                           bool is_released) {
  World& world = context_.world();
  fakes::PodWorker* pod = world.kubelet().GameWorkerOf(server);
  Match match{requested_at, server, is_released};
  // A development server runs somewhere else.
  const bool is_dead = pod != nullptr
                           ? pod->game_exit().has_value()
                           : !DecodeOrDefault(ReadOneOrNull(world, model::kGameServers, server),
                                              model::ReadGameServer)
                                  .DevAddress();
  if (is_dead) {
    Interruption& interruption = ended_.interrupted.emplace_back(
        Explain(match, pod != nullptr ? *pod->game_exit() : fakes::GameExit()));
    interruption.cause = "the server was dead when it was granted: " + interruption.cause;
    match.decided = true;
    match.release_tries_left = 1;
  }
  if (is_released) ++context_.matches_by_server[server];
  Match& running = by_end_.emplace(world.loop().Now() + length, std::move(match))->second;
  if (is_dead || pod == nullptr) return;
  running.game_exits = pod->OnGameExit([this, &running](const fakes::GameExit& exit) {
    if (running.decided) return;
    running.decided = true;
    running.release_tries_left = 1;
    stopped_.emplace_back(Match{running.requested_at, running.server, running.is_released}, exit);
    wake_();
  });
}

Interruption RunningMatches::Explain(const Match& match, const fakes::GameExit& exit) {
  using Cause = fakes::GameExit::Cause;
  World& world = context_.world();
  const auto because = [&match](std::string cause, bool by_fault = false) {
    return Interruption{match.requested_at, match.server, std::move(cause), by_fault};
  };
  if (exit.cause == Cause::kByItself)
    return because(fmt::format("the game exited with code {}", exit.code));
  const Json pod = ReadOneOrNull(world, kube::kPods, match.server);
  const Json server = ReadOneOrNull(world, model::kGameServers, match.server);
  if (const std::optional<std::string> fault = world.FaultThatHit(match.server))
    return because("the fault " + *fault, true);
  if (const std::string& why = fakes::DisruptionOf(pod["status"]); !why.empty())
    return because("the Pod was " + why.substr(0, why.find(" by the Pod")));
  if (exit.cause == Cause::kFailedProbe || server["status"]["state"] == "Unhealthy")
    return because("the server became Unhealthy");
  if (server["status"]["state"] == "Shutdown") return because("the server was shut down");
  return because(server.is_null() || kube::IsDeleting(server) ? "the server was deleted"
                                                              : "the Pod was deleted");
}

RunningMatches::Ended RunningMatches::TakeEnded() {
  for (const auto& [match, exit] : std::exchange(stopped_, {})) {
    using Cause = fakes::GameExit::Cause;
    Interruption interruption = Explain(match, exit);
    const bool has_failed =
        exit.cause == Cause::kFailedProbe || (exit.cause == Cause::kByItself && exit.code != 0);
    if (match.is_released || has_failed || interruption.by_fault) {
      ended_.interrupted.push_back(std::move(interruption));
    } else {
      ++ended_.served;
    }
  }
  while (!by_end_.empty() && by_end_.begin()->first <= context_.world().loop().Now())
    End(std::move(by_end_.extract(by_end_.begin()).mapped()));
  return std::exchange(ended_, {});
}

std::optional<Time> RunningMatches::next_end() const {
  if (by_end_.empty()) return std::nullopt;
  return by_end_.begin()->first;
}

// A server that hosts several matches shuts down when the last one ends.
void RunningMatches::End(Match match) {
  match.game_exits = {};
  if (!match.decided) ++ended_.served;
  match.decided = true;
  if (!match.is_released) return;
  std::map<kube::Key, int>& counts = context_.matches_by_server;
  const bool calls = release_ || counts[match.server] == 1;
  if (calls && !Release(match.server) && match.release_tries_left > 1) {
    --match.release_tries_left;
    by_end_.emplace(context_.world().loop().Now() + 1s, std::move(match));
    return;
  }
  --counts[match.server];
  if (counts[match.server] == 0) counts.erase(match.server);
}

/// Returns false if the call should be retried, as while the sidecar restarts.
bool RunningMatches::Release(const kube::Key& key) {
  World& world = context_.world();
  const auto found = world.Read(model::kGameServers, key);
  if (!found || found->empty()) return found.has_value();
  const auto server = TryDecode(found->front(), model::ReadGameServer);
  fakes::PodWorker* pod = world.kubelet().GameWorkerOf(key);
  if (server == nullptr || server->Ended()) return true;
  if (pod == nullptr) return false;
  const http::Request shutdown{.method = "POST", .path = "/shutdown"};
  const auto answer = pod->sandbox()
                          .Send(server->spec.sdk_server.http_port, release_.value_or(shutdown))
                          .TakeIfReady();
  if (!answer) return true;  // The call waits for the API.
  if (!*answer) return false;
  if (release_ && (*answer)->status != 200)
    ended_.refused_release = StringAt(ParseJson((*answer)->body).value_or(Json()), {"message"});
  return true;
}

}  // namespace scrim::scenarios
