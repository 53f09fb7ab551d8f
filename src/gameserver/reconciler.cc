#include "gameserver/reconciler.h"

#include "gameserver/pod.h"
#include "kube/dry_run_api.h"
#include "model/game_server_patch.h"
#include "model/pinned_ports.h"

namespace scrim::gameserver {
namespace {

using kube::Reply;
using kube::Status;
using kube::Verb;
using model::State;

/// How long the cache may take to show our own Pod, and how long our own write counts as news.
constexpr Duration kCacheLag = 2s;

constexpr Duration kLastWords = 500ms;

/// When to look again at a server whose Pod or Node the cache has got wrong.
constexpr Duration kSecondLook = 30s;

bool IsLasting(const Status& refusal) {
  const bool of_the_moment = refusal.IsTransient() || refusal.code == 401 || refusal.code == 408 ||
                             refusal.code == Status::kConflict;
  return !of_the_moment || refusal.BlamesContent();
}

}  // namespace

/// One step. It has its own copies, since the caches change while it waits for a reply.
class Reconciler::Turn : Pinned {
 public:
  Turn(Reconciler& owner, model::GameServer server, kube::WorkQueue::Done done)
      : owner_(owner), parts_(owner.parts_), server_(std::move(server)), done_(std::move(done)) {}

  void Start() {
    if (const model::GamePod* pod = parts_.pods.Find(server_.meta.key);
        pod != nullptr && Owns(*pod))
      pod_ = *pod;
    if (const model::Node* node = pod_ ? parts_.nodes.Find({.name = pod_->node}) : nullptr)
      node_ = *node;
    const std::optional<Time> made = memo().pod_made_at;
    if (!pod_ && made && now() < *made + kCacheLag && server_.status.state >= State::kStarting)
      return Do(Wait{*made + kCacheLag});
    Decide();
  }

 private:
  Time now() const { return parts_.env.runtime.Now(); }
  bool Owns(const model::GamePod& pod) const { return pod.owner_uid == server_.meta.uid; }

  Memo& memo() {
    const model::GameServer* cached = parts_.servers.Find(server_.meta.key);
    const bool exists = cached != nullptr && cached->meta.uid == server_.meta.uid;
    return exists ? owner_.memos_[server_.meta.uid] : spare_memo_;
  }

  void Decide() {
    const model::Node* node = node_ ? &*node_ : nullptr;
    std::optional<Time>& lost_at = memo().address_lost_at;
    lost_at = LacksAddress(server_, node) ? lost_at.value_or(now()) : std::optional<Time>();
    const Action action =
        NextAction({server_, pod_ ? &*pod_ : nullptr, node, now(), lost_at}, parts_.product);
    const auto* update = std::get_if<Update>(&action);
    const bool grave =
        (update != nullptr && update->grave) || std::holds_alternative<MarkPod>(action);
    if (grave && AwaitsLastWords()) return Do(Wait{*memo().exit_seen_at + kLastWords});
    if (grave && !fresh_) return ReadPod();
    if (!grave && fresh_) parts_.env.log.Reach(Rare::kCacheMisled);
    std::visit([this](const auto& step) { Do(step); }, action);
  }

  /// Whether the game has just exited, and its sidecar may still be writing a Shutdown.
  bool AwaitsLastWords() {
    if (!pod_ || !pod_->game.exit_code || model::IsFinished(pod_->phase)) return false;
    std::optional<Time>& seen_at = memo().exit_seen_at;
    seen_at = seen_at.value_or(now());
    return now() < *seen_at + kLastWords;
  }

  void ReadPod() {
    fresh_ = true;
    Read(kube::kPods, server_.meta.key, model::ReadGamePod, pod_, [this] {
      if (pod_ && !Owns(*pod_)) pod_.reset();
      node_.reset();
      if (!pod_ || pod_->node.empty()) return Decide();
      Read(kube::kNodes, {.name = pod_->node}, model::ReadNode, node_, [this] { Decide(); });
    });
  }

  /// Leaves nothing in `into` if there is no such object.
  template <typename T>
  void Read(const kube::Resource& resource, const kube::Key& key, T (*read)(const Field&),
            std::optional<T>& into, const Task& then) {
    call_ =
        parts_.api.Send({.resource = resource, .key = key}, [=, this, &into](const Reply& reply) {
          into.reset();
          if (kube::Failed(reply, Status::kNotFound)) return then();
          if (!reply)
            return done_(Fail("cannot read its {}: {}", resource.kind, reply.error().message));
          auto object = Decode(*reply, read);
          if (!object)
            return done_(Fail("cannot read its {}: {}", resource.kind, object.error().message));
          into = std::move(*object);
          then();
        });
  }

  /// After a conflict or a deletion, the change that we missed is on its way, and brings a new
  /// step.
  void Write(kube::Request request, const char* purpose, std::function<void(const Json&)> then) {
    call_ =
        parts_.api.Send(std::move(request), [=, this, then = std::move(then)](const Reply& reply) {
          if (!reply && !kube::Failed(reply, Status::kConflict) &&
              !kube::Failed(reply, Status::kNotFound))
            return done_(Fail("cannot {}: {}", purpose, reply.error().message));
          if (reply) then(*reply);
          Do(Wait{});
        });
  }

  void Do(const Wait& wait) {
    std::optional<Time> until = wait.until;
    if (fresh_) until = std::min(until.value_or(Time::max()), now() + kSecondLook);
    memo().alarm = !until ? Timer()
                          : parts_.env.runtime.After(
                                *until - now(), [&queue = parts_.queue, key = server_.meta.key] {
                                  queue.Add(key);
                                });
    done_({});
  }

  void Do(const Update& update) {
    Write(model::PatchGameServer(server_, update.after), "change it",
          [this, notice = update.notice](const Json& stored) {
            memo().written_version = kube::VersionOf(stored);
            memo().written_at = now();
            kube::Meta meta = server_.meta;
            meta.resource_version = kube::VersionOf(stored);
            if (notice) owner_.events_.Post(model::kGameServers, meta, *notice);
            if (notice && notice->type == kube::Notice::Type::kWarning)
              parts_.env.log.Warn("gameserver {} is {}: {}", meta.key.ToString(), notice->reason,
                                  notice->message);
            parts_.servers.Learn(stored);
          });
  }

  void GiveUp(const std::string& why) { Do(MoveTo(server_, State::kError, why, now())); }

  void Do(AssignPorts /*action*/) {
    model::GameServer after = server_;
    if (const Result<void> assigned = parts_.ports.Assign(after); !assigned)
      return GiveUp("It gets no ports: " + assigned.error().message);
    after.spec.ports = model::SplitByProtocol(after.spec.ports);
    model::PinPorts(after);
    Do(MoveTo(std::move(after), State::kCreating, "The ports are picked", now()));
  }

  // No precondition ties a new Pod to its server's version, and by a stale cache a server that has
  // long ended would get a second Pod.
  void Do(CreatePod /*action*/) {
    if (memo().written_version == server_.meta.resource_version &&
        now() < memo().written_at + kCacheLag)
      return SendPod();
    Read(model::kGameServers, server_.meta.key, kube::ReadMeta, live_, [this] {
      if (live_ && live_->resource_version == server_.meta.resource_version) return SendPod();
      parts_.env.log.Reach(Rare::kStaleCreationStopped);
      done_({});
    });
  }

  void SendPod() {
    memo().written_version.clear();  // Our own write vouches for one creation only.
    Result<Json> pod = BuildPod(server_, parts_.settings, parts_.product);
    if (!pod) return GiveUp("Its Pod cannot be built: " + pod.error().message);
    call_ = parts_.api.Send({.verb = Verb::kCreate,
                             .resource = kube::kPods,
                             .key = {.ns = server_.meta.key.ns},
                             .body = std::move(*pod)},
                            [this](const Reply& reply) {
                              if (!reply) return OnPodRefused(reply.error());
                              OnPodMade();
                            });
  }

  void OnPodMade() {
    memo().pod_made_at = now();
    Do(MoveTo(server_, State::kStarting, "The Pod is made", now()));
  }

  void OnPodRefused(const Status& status) {
    if (status.reason == kube::DryRunApi::kReason) return done_({});
    if (IsLasting(status)) return GiveUp("Its Pod is refused: " + status.message);
    if (status.reason != "AlreadyExists") {
      if (status.code != Status::kNoReply)
        owner_.events_.Post(model::kGameServers, server_.meta,
                            {"FailedCreatePod", "It will be tried again: " + status.message});
      return done_(Fail("cannot make its Pod: {}", status.message));
    }
    Read(kube::kPods, server_.meta.key, model::ReadGamePod, pod_, [this] {
      const bool ours = pod_ && Owns(*pod_);
      parts_.env.log.Reach(ours ? Rare::kPodFoundMade : Rare::kPodNameTaken);
      if (ours) return OnPodMade();
      if (pod_ && pod_->owner_uid.empty() && !pod_->meta.deleting)
        return GiveUp("Another Pod has its name");
      done_(Fail("an earlier Pod of its name has not gone yet"));
    });
  }

  void Do(const MarkPod& mark) {
    Json patch;
    patch["metadata"]["uid"] = pod_->meta.uid;
    patch["metadata"]["annotations"][model::kReadyContainerAnnotation] = mark.container_id;
    Write({Verb::kMergePatch, kube::kPods, pod_->meta.key, "", std::move(patch)},
          "annotate its Pod", [this](const Json&) { parts_.queue.Add(server_.meta.key); });
  }

  void Do(DeletePod /*action*/) {
    Write({Verb::kDelete,
           kube::kPods,
           pod_->meta.key,
           "",
           {{"preconditions", {{"uid", pod_->meta.uid}}}}},
          "delete its Pod", [](const Json&) {});
  }

  void Do(DeleteServer /*action*/) {
    const kube::Meta& meta = server_.meta;
    const Json options = {
        {"propagationPolicy", "Background"},
        {"preconditions", {{"uid", meta.uid}, {"resourceVersion", meta.resource_version}}}};
    Write({Verb::kDelete, model::kGameServers, meta.key, "", options}, "delete it",
          [this](const Json&) {
            owner_.events_.Post(model::kGameServers, server_.meta,
                                kube::Notice::Normal("Shutdown", "It is being deleted"));
          });
  }

  Reconciler& owner_;
  const Parts& parts_;
  model::GameServer server_;
  kube::WorkQueue::Done done_;
  std::optional<model::GamePod> pod_;
  std::optional<model::Node> node_;
  std::optional<kube::Meta> live_;
  bool fresh_ = false;  // Whether the Pod and Node came from the API itself.
  Memo spare_memo_;     // For a server that has gone meanwhile.
  Handle call_;
};

Handle Reconciler::Step(const kube::Key& key, kube::WorkQueue::Done done) {
  const model::GameServer* server = parts_.servers.Find(key);
  if (server == nullptr) {
    done({});
    return {};
  }
  // Finishing drops the Turn, so the copy is what keeps `done` alive while it runs.
  auto turn =
      std::make_shared<Turn>(*this, *server, [done = std::move(done)](const Result<void>& result) {
        const kube::WorkQueue::Done finish = done;
        finish(result);
      });
  turn->Start();
  return Handle(std::move(turn));
}

}  // namespace scrim::gameserver
