#include "allocation/order.h"
#include "kube/meta.h"
#include "scenarios/engine/load_tally.h"
#include "scenarios/engine/patient_api.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// A matchmaker that asks at even intervals, and the games that end their matches.
class RunningLoad final : public Activity {
 public:
  RunningLoad(Stage& stage, const Load& step)
      : stage_(stage),
        world_(stage.world()),
        step_(step),
        line_(stage.line),
        tried_(stage.trying),
        order_(Decode(step.request.body, allocation::ReadOrder).value_or(allocation::Order())),
        start_(world_.loop().Now()),
        tally_(step.span) {}

  /// Whether the span has passed and each request has its answer. Matches may go on.
  bool answered() const {
    return Elapsed() >= step_.span && NextRequest() >= step_.span && calls_.empty();
  }

  Attempt<std::optional<Time>> Advance() override {
    if (failure_ && !tried_) return tl::unexpected(Failure{*failure_, line_});
    if (failure_ && !std::exchange(missed_, true)) stage_.NoteMiss({*failure_, line_});
    if (next_sample_ <= Elapsed() && next_sample_ < step_.span) Sample();
    while (NextRequest() <= Elapsed() && NextRequest() < step_.span) Ask();
    while (!endings_.empty() && endings_.begin()->first <= Elapsed()) EndMatch();

    if (answered() && endings_.empty()) return std::nullopt;
    Duration due = Elapsed() + 1min;
    if (Elapsed() < step_.span) due = std::min({NextRequest(), next_sample_, step_.span});
    if (!endings_.empty()) due = std::min(due, endings_.begin()->first);
    return start_ + due;
  }

  std::string Report() const override { return tally_.Table(line_); }

 private:
  Duration Elapsed() const { return world_.loop().Now() - start_; }

  Duration NextRequest() const {
    return std::chrono::round<Duration>(
        std::chrono::duration<double>(static_cast<double>(sent_) / step_.rate));
  }

  void Sample() {
    const Duration at =
        std::exchange(next_sample_, Elapsed() + std::max<Duration>(1s, step_.span / 10'000));
    const auto servers = world_.Read(model::kGameServers, step_.request.key);
    if (!servers) return;
    // A server is read once in each version, not once in each sample.
    int idle = 0;
    for (const kube::ObjectPtr& server : *servers) {
      const auto [verdict, is_new] = idle_.try_emplace(server);
      if (is_new) verdict->second = IsIdle(*server);
      idle += verdict->second ? 1 : 0;
    }
    if (idle_.size() > 2 * servers->size()) idle_.clear();
    tally_.NoteIdle(at, idle);
    stage_.trace().Note(
        "load", {{"line", line_}, {"asked", sent_}, {"refused", tally_.refused()}, {"idle", idle}});
  }

  bool IsIdle(const Json& object) const {
    if (StringAt(object, {"status", "state"}) != "Ready") return false;
    model::GameServer server = Decode(object, model::ReadGameServer).value_or(model::GameServer());
    server.meta.key.ns = order_.ns;
    return order_.Matches(server);
  }

  void Ask() {
    const Duration at = NextRequest();
    const std::int64_t number = sent_++;
    calls_[number] = SendPatiently(world_.loop(), world_.api(), step_.request,
                                   [=, this](const kube::Reply& reply) {
                                     calls_.erase(number);
                                     OnAnswer(at, reply);
                                   });
  }

  void OnAnswer(Duration asked_at, const kube::Reply& reply) {
    if (!reply && !reply.error().IsTransient()) failure_ = "load: " + reply.error().message;
    const std::string name = reply ? StringAt(*reply, {"status", "gameServerName"}) : "";
    tally_.NoteAnswer(asked_at, name.empty());
    if (!failure_ && step_.max_refused && tally_.refused() > *step_.max_refused)
      failure_ = fmt::format("load: want at most {} refused, have {}", *step_.max_refused,
                             tally_.refused());
    if (name.empty() || !step_.match) return;
    endings_.emplace(Elapsed() + *step_.match, Ending{name});
    ++matches_[name];
  }

  // A server that hosts several matches ends with the last.
  void EndMatch() {
    Ending ending = std::move(endings_.extract(endings_.begin()).mapped());
    if (matches_[ending.server] == 1 && !CallShutdown(ending.server) && --ending.tries > 0) {
      endings_.emplace(Elapsed() + 1s, std::move(ending));
    } else if (--matches_[ending.server] == 0) {
      matches_.erase(ending.server);
    }
  }

  /// False if it is worth trying again, as it is while the sidecar restarts.
  bool CallShutdown(const std::string& name) {
    const kube::Key key{step_.request.key.ns, name};
    const auto found = world_.Read(model::kGameServers, key);
    if (!found || found->empty()) return found.has_value();
    const auto server =
        Decode(*found->front(), model::ReadGameServer).value_or(model::GameServer());
    fakes::PodWorker* pod = world_.kubelet().WorkerOf(key);
    return server.Ended() ||
           (pod != nullptr && pod->sandbox().Send(server.spec.sdk_server.http_port,
                                                  {.method = "POST", .path = "/shutdown"}));
  }

  struct Ending {
    std::string server;
    int tries = 600;
  };

  Stage& stage_;
  World& world_;
  const Load& step_;
  int line_;
  bool tried_;
  bool missed_ = false;
  allocation::Order order_;
  Time start_;
  LoadTally tally_;
  std::int64_t sent_ = 0;
  Duration next_sample_{};
  std::map<std::int64_t, Handle> calls_;
  std::multimap<Duration, Ending> endings_;
  std::map<std::string, int> matches_;  // On each server.
  // Of recent samples. A version that is kept alive here costs far more to free later.
  std::map<std::weak_ptr<const Json>, bool, std::owner_less<>> idle_;
  std::optional<std::string> failure_;
};

}  // namespace

Attempt<> Perform(Stage& stage, const Load& step) {
  auto load = std::make_unique<RunningLoad>(stage, step);
  const RunningLoad& running = *load;
  stage.Start(std::move(load));
  return stage.WaitUntil([&] { return step.background || running.answered(); });
}

}  // namespace scrim::scenarios
