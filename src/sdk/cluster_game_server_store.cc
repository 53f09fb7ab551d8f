#include "sdk/cluster_game_server_store.h"

#include "base/hash.h"
#include "model/game_server_patch.h"

namespace scrim::sdk {
namespace {

using model::GameServerState;

/// After a conflict, how long to wait for the watch to bring the newer version.
constexpr Duration kWatchCatchUpTimeout = 1s;

bool CallerWaitsFor(GameServerState state) {
  return state == GameServerState::kAllocated || state == GameServerState::kReserved;
}

tl::unexpected<rpc::Status> SupersededError(const model::GameServer& server) {
  return rpc::Refuse(rpc::Code::kUnknown, "the GameServer is {} by now",
                     server.meta.deleting ? "being deleted" : NameOf(server.status.state));
}

tl::unexpected<rpc::Status> ExitingError() {
  return rpc::Refuse(rpc::Code::kUnavailable, "the sidecar is exiting");
}

}  // namespace

ClusterGameServerStore::ClusterGameServerStore(Env env, kube::Api& api, kube::Key key,
                                               Duration batch_period, Files& files,
                                               std::string journal_folder)
    : env_(env),
      api_(api),
      batch_period_(batch_period),
      files_(files),
      journal_folder_(std::move(journal_folder)),
      backoff_(500ms, 4s),
      events_(env, api),
      watcher_(env, api, std::move(key), files, journal_folder_,
               [this](auto server) { OnServer(std::move(server)); }) {}

rpc::StatusOr<void> ClusterGameServerStore::RequestState(GameServerState state,
                                                         Duration reserve_duration) {
  if (closed_ && !stored_->Ended()) return ExitingError();
  state_requested_ = true;
  shutdown_requested_ |= state == GameServerState::kShutdown;
  std::optional<GameServerState> pending;
  for (const WriteBatch& batch : batches_) {
    if (batch.pending_state) pending = batch.pending_state->state;
  }
  const bool ending =
      presence_ != Presence::kPresent || stored_->Ended() || (pending && IsFinal(*pending));
  if (!ending) {
    if (pending != state)
      NotifyStateWaiters(
          rpc::Refuse(rpc::Code::kUnknown, "the game has asked for {} since", NameOf(state)));
    QueueAndJournal({.pending_state =
                         PendingState{state, reserve_duration, env_.runtime.Now(),
                                      AllocationTimestampOf(*stored_), own_allocation_timestamp_}});
  }
  progressed_.Emit();
  if (!ending || !CallerWaitsFor(state)) return {};
  if (stored_->Ended()) return SupersededError(*stored_);
  return rpc::Refuse(rpc::Code::kUnknown, "the GameServer is ending");
}

Future<rpc::StatusOr<void>> ClusterGameServerStore::AwaitState() {
  return Future<rpc::StatusOr<void>>::From(
      [this](auto done) { return state_waiters_.Subscribe(std::move(done)); });
}

void ClusterGameServerStore::NotifyStateWaiters(const rpc::StatusOr<void>& result) {
  auto waiting = std::exchange(state_waiters_, {});
  waiting.Emit(result);
}

rpc::StatusOr<void> ClusterGameServerStore::AcceptEdits(const GameServerEdits& edits) {
  if (closed_) return ExitingError();
  if (presence_ != Presence::kPresent)
    return rpc::Refuse(rpc::Code::kUnknown, "not found. The GameServer has been deleted");
  if (pending_bytes_ > kMaxPendingBytes) {
    pending_bytes_ = 0;
    for (const WriteBatch& batch : batches_) pending_bytes_ += batch.edits.EstimatedBytes();
  }
  if (pending_bytes_ > kMaxPendingBytes) {
    return rpc::Refuse(rpc::Code::kResourceExhausted,
                       "more than 1 MiB of changes wait for the Kubernetes API; try again later");
  }
  QueueAndJournal({edits});
  if (!with_pending_edits_) with_pending_edits_ = *stored_;
  edits.ApplyTo(*with_pending_edits_);
  return {};
}

void ClusterGameServerStore::WriteWithoutDelay() {
  batch_period_ = 0s;
  backoff_ = {100ms, 1s};
  if (!batches_.empty() && !writing_) ScheduleWrite(0s);
}

void ClusterGameServerStore::Close() {
  closed_ = true;
  if (stored_->Ended()) watcher_.RemoveCacheFile();  // Otherwise the sidecar may restart.
}

std::string ClusterGameServerStore::DescribePending() const {
  Strings parts;
  for (const WriteBatch& batch : batches_) parts.push_back(batch.Describe());
  std::erase(parts, "");
  return Join(parts);
}

void ClusterGameServerStore::QueueAndJournal(const WriteBatch& call) {
  AddToBatches(call);
  journal_->Append(call, batches_);
}

/// A batch with a name is kept separate. One without is merged into the last, unnamed batch.
void ClusterGameServerStore::AddToBatches(const WriteBatch& batch) {
  if (batches_.empty()) ScheduleWrite(batch_period_);
  if (batches_.empty() || !batches_.back().name.empty()) {
    batches_.push_back({.name = batch.name,
                        .may_be_committed = !batch.name.empty(),
                        .state_applied = batch.state_applied});
    last_batch_opened_at_ = env_.runtime.Now();
  }
  batches_.back().edits.Append(batch.edits);
  pending_bytes_ += batch.edits.EstimatedBytes();
  if (!batch.pending_state) return;
  // Drop earlier states: after an outage, a superseded Ready must not be stored even briefly.
  for (WriteBatch& earlier : batches_) earlier.pending_state.reset();
  batches_.back().pending_state = batch.pending_state;
  reservation_end_ = {};
  if (CallerWaitsFor(batch.pending_state->state) && !writing_) ScheduleWrite(0s);
  // The game exits next, and the controller must see Shutdown before it sees the exit.
  if (batch.pending_state->state == GameServerState::kShutdown) WriteWithoutDelay();
}

void ClusterGameServerStore::OpenJournal() {
  journal_.emplace(env_.log, files_, journal_folder_, stored_->meta);
  for (const WriteBatch& batch : journal_->Read()) {
    AddToBatches(batch);
    if (!batch.pending_state) continue;
    state_requested_ = true;
    shutdown_requested_ |= batch.pending_state->state == GameServerState::kShutdown;
    if (batch.pending_state->own_allocation_timestamp)
      own_allocation_timestamp_ = batch.pending_state->own_allocation_timestamp;
    if (batch.state_applied && batch.pending_state->state == GameServerState::kAllocated)
      own_allocation_timestamp_ = batch.pending_state->AllocationTimestamp();
  }
  journal_->Rewrite(batches_);
  if (batches_.empty()) return;
  env_.log.NoteRareBranch(RareBranch::kJournalReplayed);
  env_.log.Info("the last process left this to be written: {}", DescribePending());
  ScheduleWrite(0s);
}

void ClusterGameServerStore::OnServer(std::shared_ptr<const model::GameServer> server) {
  const bool same_uid = server && server->meta.uid == stored_->meta.uid;
  if (!same_uid) DropPendingWrites("the GameServer has been deleted");
  presence_ = server ? Presence::kPresent : Presence::kAbsent;
  if (server) {
    stored_ = std::move(server);
    if (!same_uid || !journal_) OpenJournal();
    const std::string written = ValueOf(stored_->annotations, model::kBatchAnnotation);
    if (!batches_.empty() && !written.empty() && batches_.front().name == written) OnCommit();
    // Drop the parts of a batch that was committed whole before a rejected retry split it.
    while (!batches_.empty() && batches_.front().name.starts_with(written + "."))
      FinishFirstBatch();
    if (awaiting_newer_version_) ScheduleWrite(0s);
    awaiting_newer_version_ = false;
    ReapplyPendingEdits();
    ScheduleReservationEnd();
    NotifyChanged();
  }
  progressed_.Emit();
}

void ClusterGameServerStore::ScheduleWrite(Duration delay) {
  next_write_ = env_.runtime.After(delay, [this] { WriteFirstBatch(); });
}

void ClusterGameServerStore::WriteFirstBatch() {
  if (!watcher_.has_read_from_api()) {
    awaiting_newer_version_ = true;
    return;
  }
  if (awaiting_newer_version_) watcher_.ListAgain();
  awaiting_newer_version_ = false;
  WriteBatch& batch = batches_.front();
  if (batch.name.empty()) batch.name = Hex(env_.runtime.Random());
  model::GameServer after = *stored_;
  batch.edits.ApplyTo(after);
  batch.state_applied =
      batch.pending_state && ApplyPendingState(*batch.pending_state, env_.runtime.Now(), after);
  if (batch.state_applied && batch.pending_state->state == GameServerState::kAllocated)
    own_allocation_timestamp_ = batch.pending_state->AllocationTimestamp();
  // A patch that changes nothing is still sent, to confirm that the cached version is current. It
  // omits the batch's name, so that it causes no watch event.
  if (batch.may_be_committed || after.status != stored_->status ||
      after.labels != stored_->labels || after.annotations != stored_->annotations)
    after.annotations[model::kBatchAnnotation] = batch.name;
  journal_->Rewrite(batches_);  // A restarted sidecar must know the name that is sent.
  writing_ = true;
  write_call_ = api_.Send(model::PatchGameServer(*stored_, after),
                          [this, name = batch.name, version = stored_->meta.resource_version](
                              const kube::Reply& reply) { OnWriteReply(name, version, reply); });
}

void ClusterGameServerStore::OnWriteReply(const std::string& batch, const std::string& version,
                                          const kube::Reply& reply) {
  if (reply) watcher_.UpdateFromReply(*reply);
  if (batches_.empty() || batches_.front().name != batch) return;  // OnServer has finished it.
  writing_ = false;
  if (reply) {
    OnCommit();
  } else if (reply.error().code == kube::Status::kConflict) {
    env_.log.NoteRareBranch(RareBranch::kSidecarWriteRaced);
    awaiting_newer_version_ = stored_->meta.resource_version == version;
    ScheduleWrite(awaiting_newer_version_ ? kWatchCatchUpTimeout : 0s);
  } else {
    OnWriteFailed(reply.error());
  }
  ReapplyPendingEdits();
  ScheduleReservationEnd();
  progressed_.Emit();
}

void ClusterGameServerStore::OnWriteFailed(const kube::Status& status) {
  WriteBatch& batch = batches_.front();
  const std::string name = stored_->meta.key.ToString();
  if (status.code == kube::Status::kNotFound) watcher_.ListAgain();
  batch.may_be_committed |= status.IsTransient();
  const std::size_t changes =
      batch.edits.SplitIntoSingleEdits().size() + (batch.pending_state ? 1 : 0);
  if (status.IsCausedByObject() && changes > 1) return SplitFirstBatch();
  if (status.IsCausedByObject() && !(batch.pending_state && IsFinal(batch.pending_state->state))) {
    env_.log.Write(Severity::kError, fmt::format("GameServer {}: the change to {} is dropped: {}",
                                                 name, batch.Describe(), status.message));
    if (batch.pending_state)
      NotifyStateWaiters(
          rpc::Refuse(rpc::Code::kUnknown, "the Kubernetes API refuses it: {}", status.message));
    return FinishFirstBatch();
  }
  env_.log.Warn("cannot write GameServer {}, and will try again: {}", name, status.message);
  // A final state is never dropped, but it moves behind the other batches.
  if (status.IsCausedByObject() && batches_.size() > 1) {
    batches_.back().pending_state = std::move(batch.pending_state);
    return FinishFirstBatch();
  }
  ScheduleWrite(backoff_.Next(env_.runtime));
}

// Each edit is written alone, so that the rejected one blocks no other. The state is written last,
// since Shutdown leads to the object's deletion.
void ClusterGameServerStore::SplitFirstBatch() {
  WriteBatch whole = std::move(batches_.front());
  batches_.pop_front();
  std::vector<GameServerEdits> parts = whole.edits.SplitIntoSingleEdits();
  if (whole.pending_state) parts.emplace_back();
  for (std::size_t i = parts.size(); i > 0; --i) {
    batches_.push_front({parts[i - 1], whole.pending_state, fmt::format("{}.{}", whole.name, i),
                         whole.may_be_committed});
    whole.pending_state.reset();
  }
  ScheduleWrite(0s);
}

void ClusterGameServerStore::OnCommit() {
  const WriteBatch& batch = batches_.front();
  events_.PostEditEvents(*stored_, batch.edits);
  if (batch.pending_state && batch.state_applied)
    events_.PostStateEvent(*stored_, *batch.pending_state);
  if (batch.pending_state && !batch.state_applied) {
    env_.log.NoteRareBranch(RareBranch::kSidecarStateOvertaken);
    env_.log.Info("the state {} is not written, as {}", NameOf(batch.pending_state->state),
                  SupersededError(*stored_).value().message);
  }
  if (batch.pending_state)
    NotifyStateWaiters(batch.state_applied ? rpc::StatusOr<void>() : SupersededError(*stored_));
  FinishFirstBatch();
}

void ClusterGameServerStore::FinishFirstBatch() {
  batches_.pop_front();
  writing_ = false;
  awaiting_newer_version_ = false;
  backoff_.Reset();
  next_write_ = {};
  journal_->Rewrite(batches_);
  if (batches_.empty()) return;
  const WriteBatch& next = batches_.front();
  const bool takes_more_calls =
      next.name.empty() && !(next.pending_state && CallerWaitsFor(next.pending_state->state));
  ScheduleWrite(
      takes_more_calls
          ? std::max<Duration>(last_batch_opened_at_ + batch_period_ - env_.runtime.Now(), 0s)
          : 0s);
}

void ClusterGameServerStore::DropPendingWrites(std::string_view why) {
  if (const std::string pending = DescribePending(); !pending.empty())
    env_.log.Info("{}, so this is not written: {}", why, pending);
  while (!batches_.empty()) FinishFirstBatch();
  NotifyStateWaiters(
      rpc::Refuse(rpc::Code::kUnknown, "not found. The GameServer has been deleted"));
  reservation_end_ = {};
}

void ClusterGameServerStore::ReapplyPendingEdits() {
  ForgetSize();
  with_pending_edits_.reset();
  for (const WriteBatch& batch : batches_) {
    if (batch.edits.EstimatedBytes() == 0) continue;
    if (!with_pending_edits_) with_pending_edits_ = *stored_;
    batch.edits.ApplyTo(*with_pending_edits_);
  }
}

// The deadline is stored in the GameServer, so it survives a restart of the sidecar.
void ClusterGameServerStore::ScheduleReservationEnd() {
  reservation_end_ = {};
  const std::optional<Time> until = stored_->status.reserved_until;
  const bool superseded = std::ranges::any_of(
      batches_, [](const WriteBatch& batch) { return batch.pending_state.has_value(); });
  if (stored_->status.state != GameServerState::kReserved || !until || superseded) return;
  reservation_end_ =
      env_.runtime.After(std::max<Duration>(*until - env_.runtime.Now(), 0s),
                         [this] { RequestState(GameServerState::kRequestReady, 0s); });
}

}  // namespace scrim::sdk
