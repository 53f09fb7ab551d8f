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
using model::GameServerState;

/// How long the cache may take to show a Pod that we created, and our last write counts as current.
constexpr Duration kCacheLag = 2s;

constexpr Duration kSidecarFlushTime = 500ms;

/// When to reconcile a server again after the cache was wrong about its Pod or Node.
constexpr Duration kRecheckDelay = 30s;

bool IsPermanent(const Status& status) {
  const bool temporary = status.IsTransient() || status.code == 401 || status.code == 408 ||
                         status.code == Status::kConflict;
  return !temporary || status.IsCausedByObject();
}

}  // namespace

/// One reconciliation. It keeps its versions of the objects, since the caches change while it
/// awaits a reply. Calling `done` may destroy it.
class Reconciler::Pass : NonCopyable {
 public:
  Pass(Reconciler& owner, std::shared_ptr<const model::GameServer> server,
       Future<Result<void>>::Callback done)
      : owner_(owner),
        deps_(owner.deps_),
        kept_server_(std::move(server)),
        done_(std::move(done)) {}

  void Start() {
    std::shared_ptr<ReconcileState>& remembered = owner_.states_[server_.meta.uid];
    if (remembered == nullptr) remembered = std::make_shared<ReconcileState>();
    state_ = remembered;
    pod_ = deps_.pods.FindShared(server_.meta.key);
    if (pod_ && !Owns(*pod_)) pod_.reset();
    if (pod_) node_ = deps_.nodes.FindShared({.name = pod_->node});
    const std::optional<Time> created_at = state_->pod_created_at;
    if (!pod_ && created_at && now() < *created_at + kCacheLag &&
        server_.status.state >= GameServerState::kStarting)
      return Execute(Wait{*created_at + kCacheLag});
    Decide();
  }

 private:
  Time now() const { return deps_.env.runtime.Now(); }
  bool Owns(const model::GamePod& pod) const { return pod.owner_uid == server_.meta.uid; }

  void Decide() {
    const model::Node* node = node_.get();
    std::optional<Time>& lost_at = state_->address_lost_at;
    lost_at = NodeLacksAddress(server_, node) ? lost_at.value_or(now()) : std::optional<Time>();
    const Action action = NextAction({server_, pod_.get(), node, now(), lost_at}, deps_.product);
    const auto* update = std::get_if<UpdateServer>(&action);
    const bool irreversible =
        (update != nullptr && update->irreversible) || std::holds_alternative<AnnotatePod>(action);
    if (irreversible && AwaitsSidecarFlush())
      return Execute(Wait{*state_->exit_seen_at + kSidecarFlushTime});
    if (irreversible && !read_from_api_) return ReadPod();
    if (!irreversible && read_from_api_)
      deps_.env.log.NoteRareBranch(RareBranch::kStaleCacheOverruled);
    std::visit([this](const auto& step) { Execute(step); }, action);
  }

  /// Whether the game has just exited, and its sidecar may still be writing a Shutdown.
  bool AwaitsSidecarFlush() {
    if (!pod_ || !pod_->game.exit_code || model::IsFinished(pod_->phase)) return false;
    std::optional<Time>& seen_at = state_->exit_seen_at;
    seen_at = seen_at.value_or(now());
    return now() < *seen_at + kSidecarFlushTime;
  }

  void ReadPod() {
    read_from_api_ = true;
    Read(kube::kPods, server_.meta.key, model::ReadGamePod, pod_, [this] {
      if (pod_ && !Owns(*pod_)) pod_.reset();
      node_.reset();
      if (!pod_ || pod_->node.empty()) return Decide();
      Read(kube::kNodes, {.name = pod_->node}, model::ReadNode, node_, [this] { Decide(); });
    });
  }

  /// Leaves `into` empty if there is no such object.
  template <typename T>
  void Read(const kube::Resource& resource, const kube::Key& key, T (*read)(const Field&),
            std::shared_ptr<const T>& into, const Task& then) {
    call_ =
        deps_.api.Send({.resource = resource, .key = key}, [=, this, &into](const Reply& reply) {
          into.reset();
          if (kube::Failed(reply, Status::kNotFound)) return then();
          if (!reply)
            return done_(Fail("cannot read its {}: {}", resource.kind, reply.error().message));
          auto object = DecodeShared(*reply, read);
          if (!object)
            return done_(Fail("cannot read its {}: {}", resource.kind, object.error().message));
          into = std::move(*object);
          then();
        });
  }

  /// Conflict and NotFound are not errors: the watch will deliver the missed change, which triggers
  /// another pass.
  void Write(kube::Request request, const char* purpose, std::function<void(const Json&)> then) {
    call_ =
        deps_.api.Send(std::move(request), [=, this, then = std::move(then)](const Reply& reply) {
          if (!reply && !kube::Failed(reply, Status::kConflict) &&
              !kube::Failed(reply, Status::kNotFound))
            return done_(Fail("cannot {}: {}", purpose, reply.error().message));
          if (reply) then(*reply);
          Execute(Wait{});
        });
  }

  void Execute(const Wait& wait) {
    std::optional<Time> until = wait.until;
    if (read_from_api_) until = std::min(until.value_or(Time::max()), now() + kRecheckDelay);
    const auto requeue = [&queue = deps_.queue, key = server_.meta.key] { queue.Add(key); };
    state_->requeue_timer = until ? deps_.env.runtime.After(*until - now(), requeue) : Timer();
    done_({});
  }

  void Execute(const UpdateServer& update) {
    Write(model::PatchGameServer(server_, update.after), "change it",
          [this, event = update.event](const Json& stored) {
            state_->written_version = kube::VersionOf(stored);
            state_->written_at = now();
            kube::Meta meta = server_.meta;
            meta.resource_version = kube::VersionOf(stored);
            if (event) owner_.events_.Post(model::kGameServers, meta, *event);
            if (event && event->type == kube::Event::Type::kWarning)
              deps_.env.log.Warn("gameserver {} is {}: {}", meta.key.ToString(), event->reason,
                                 event->message);
            deps_.servers.AcceptWriteReply(stored);
          });
  }

  void MoveToError(const std::string& why) {
    Execute(MoveToState(server_, GameServerState::kError, why, now()));
  }

  void Execute(AssignPorts /*action*/) {
    model::GameServer after = server_;
    if (const Result<void> assigned = deps_.ports.Assign(after); !assigned)
      return MoveToError("It gets no ports: " + assigned.error().message);
    after.spec.ports = model::SplitByProtocol(after.spec.ports);
    model::PinPorts(after);
    Execute(
        MoveToState(std::move(after), GameServerState::kCreating, "The ports are picked", now()));
  }

  // Creating a Pod has no precondition on its server's version, so with a stale cache a server that
  // ended long ago would get a second Pod.
  void Execute(CreatePod /*action*/) {
    if (state_->written_version == server_.meta.resource_version &&
        now() < state_->written_at + kCacheLag)
      return SendPod();
    // An earlier pass may have made the Pod. If it went with its server while our creation was in
    // flight, that would make a second one.
    Read(kube::kPods, server_.meta.key, model::ReadGamePod, pod_, [this] {
      if (!pod_ || !Owns(*pod_)) return SendPodIfServerIsCurrent();
      deps_.env.log.NoteRareBranch(RareBranch::kPodAlreadyCreated);
      OnPodCreated();
    });
  }

  void SendPodIfServerIsCurrent() {
    Read(model::kGameServers, server_.meta.key, kube::ReadMeta, live_meta_, [this] {
      if (live_meta_ && live_meta_->resource_version == server_.meta.resource_version)
        return SendPod();
      deps_.env.log.NoteRareBranch(RareBranch::kStaleCreationStopped);
      done_({});
    });
  }

  void SendPod() {
    state_->written_version.clear();  // Only one creation may skip the read.
    Result<Json> pod = BuildPod(server_, deps_.settings, deps_.product);
    if (!pod) return MoveToError("Its Pod cannot be built: " + pod.error().message);
    call_ = deps_.api.Send({.verb = Verb::kCreate,
                            .resource = kube::kPods,
                            .key = {.ns = server_.meta.key.ns},
                            .body = std::move(*pod)},
                           [this](const Reply& reply) {
                             if (!reply) return OnPodRejected(reply.error());
                             OnPodCreated();
                           });
  }

  void OnPodCreated() {
    state_->pod_created_at = now();
    Execute(MoveToState(server_, GameServerState::kStarting, "The Pod is made", now()));
  }

  void OnPodRejected(const Status& status) {
    if (status.reason == kube::DryRunApi::kReason) return done_({});
    if (IsPermanent(status)) return MoveToError("Its Pod is refused: " + status.message);
    if (status.reason != "AlreadyExists") {
      if (status.code != Status::kNoReply)
        owner_.events_.Post(model::kGameServers, server_.meta,
                            {"FailedCreatePod", "It will be tried again: " + status.message});
      return done_(Fail("cannot make its Pod: {}", status.message));
    }
    Read(kube::kPods, server_.meta.key, model::ReadGamePod, pod_, [this] {
      const bool ours = pod_ && Owns(*pod_);
      deps_.env.log.NoteRareBranch(ours ? RareBranch::kPodAlreadyCreated
                                        : RareBranch::kPodNameTaken);
      if (ours) return OnPodCreated();
      if (pod_ && pod_->owner_uid.empty() && !pod_->meta.deleting)
        return MoveToError("Another Pod has its name");
      done_(Fail("an earlier Pod of its name has not gone yet"));
    });
  }

  void Execute(const AnnotatePod& action) {
    Json patch;
    patch["metadata"]["uid"] = pod_->meta.uid;
    patch["metadata"]["annotations"][model::kReadyContainerAnnotation] = action.container_id;
    Write({Verb::kMergePatch, kube::kPods, pod_->meta.key, "", std::move(patch)},
          "annotate its Pod", [this](const Json&) { deps_.queue.Add(server_.meta.key); });
  }

  void Execute(DeletePod /*action*/) {
    Write({Verb::kDelete,
           kube::kPods,
           pod_->meta.key,
           "",
           {{"preconditions", {{"uid", pod_->meta.uid}}}}},
          "delete its Pod", [](const Json&) {});
  }

  void Execute(DeleteServer /*action*/) {
    const kube::Meta& meta = server_.meta;
    const Json options = {
        {"propagationPolicy", "Background"},
        {"preconditions", {{"uid", meta.uid}, {"resourceVersion", meta.resource_version}}}};
    Write({Verb::kDelete, model::kGameServers, meta.key, "", options}, "delete it",
          [this](const Json&) {
            owner_.events_.Post(model::kGameServers, server_.meta,
                                kube::Event::Normal("Shutdown", "It is being deleted"));
          });
  }

  Reconciler& owner_;
  const Dependencies& deps_;
  std::shared_ptr<const model::GameServer> kept_server_;
  const model::GameServer& server_ = *kept_server_;
  Future<Result<void>>::Callback done_;
  std::shared_ptr<const model::GamePod> pod_;
  std::shared_ptr<const model::Node> node_;
  std::shared_ptr<const kube::Meta> live_meta_;
  bool read_from_api_ = false;  // Whether the Pod and Node came from the API, not the cache.
  std::shared_ptr<ReconcileState> state_;  // Outlives a deletion of the server during the pass.
  Handle call_;
};

Future<Result<void>> Reconciler::Reconcile(const kube::Key& key) {
  std::shared_ptr<const model::GameServer> server = deps_.servers.FindShared(key);
  if (server == nullptr) return {};
  return Future<Result<void>>::From([&](auto done) {
    auto pass = std::make_shared<Pass>(*this, std::move(server), std::move(done));
    pass->Start();
    return Handle(std::move(pass));
  });
}

}  // namespace scrim::gameserver
