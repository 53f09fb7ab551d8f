#pragma once

#include <deque>
#include <optional>
#include <string>

#include "base/backoff.h"
#include "sdk/game_server_store.h"
#include "sdk/journal.h"
#include "sdk/own_game_server_watcher.h"
#include "sdk/sidecar_event_recorder.h"

namespace scrim::sdk {

/// A GameServer in a cluster. Calls are appended to a journal, gathered into a batch, and written
/// as one conditional patch. The patch also stores the batch's name, so after a lost reply or a
/// crash the object shows whether the batch was committed.
class ClusterGameServerStore final : public GameServerStore {
 public:
  /// The limit on edits that wait to be written, as during an outage.
  static constexpr std::size_t kMaxPendingBytes = 1 << 20;

  enum class Presence { kUnknown, kPresent, kAbsent };

  /// A batch is written `batch_period` after its first call, or at once if a caller waits for it.
  ClusterGameServerStore(Env env, kube::Api& api, kube::Key key, Duration batch_period,
                         Files& files, std::string journal_folder);

  const model::GameServer& stored() const override { return *stored_; }
  const model::GameServer& with_pending_edits() const override {
    return with_pending_edits_ ? *with_pending_edits_ : *stored_;
  }
  rpc::StatusOr<void> RequestState(model::GameServerState state,
                                   Duration reserve_duration) override;
  Future<rpc::StatusOr<void>> AwaitState() override;
  rpc::StatusOr<void> AcceptEdits(const GameServerEdits& edits) override;

  /// From now on, writes without waiting for the batch period.
  void WriteWithoutDelay();

  /// From now on, refuses calls that the exiting process could no longer write.
  void Close();

  Presence presence() const { return presence_; }

  /// Lists the changes that are acknowledged and not yet written; empty if there are none.
  std::string DescribePending() const;

  bool state_requested() const { return state_requested_; }
  bool shutdown_requested() const { return shutdown_requested_; }

  /// `task` runs when the result of any of the four methods above may have changed.
  Handle OnProgress(Task task) { return progressed_.Subscribe(std::move(task)); }

 private:
  void QueueAndJournal(const WriteBatch& call);
  void AddToBatches(const WriteBatch& batch);
  void OpenJournal();
  void OnServer(std::shared_ptr<const model::GameServer> server);
  void ScheduleWrite(Duration delay);
  void WriteFirstBatch();
  void OnWriteReply(const std::string& batch, const std::string& version, const kube::Reply& reply);
  void OnWriteFailed(const kube::Status& status);
  void SplitFirstBatch();
  void OnCommit();
  void NotifyStateWaiters(const rpc::StatusOr<void>& result);
  void FinishFirstBatch();
  void DropPendingWrites(std::string_view why);
  void ReapplyPendingEdits();
  void ScheduleReservationEnd();

  Env env_;
  kube::Api& api_;
  Duration batch_period_;
  Files& files_;
  std::string journal_folder_;
  std::optional<Journal> journal_;  // Opened when the server is first read.
  Presence presence_ = Presence::kUnknown;
  std::shared_ptr<const model::GameServer> stored_ = std::make_shared<model::GameServer>();
  std::optional<model::GameServer> with_pending_edits_;  // Nothing if no edit is pending.
  std::size_t pending_bytes_ = 0;  // At least the size of the edits in `batches_`.

  /// The first is being written and the last may take more calls. Only a split makes more than two.
  std::deque<WriteBatch> batches_;
  Time last_batch_opened_at_;
  bool closed_ = false;
  bool writing_ = false;
  bool awaiting_newer_version_ = false;
  std::optional<std::string> own_allocation_timestamp_;
  bool state_requested_ = false;
  bool shutdown_requested_ = false;

  Backoff backoff_;
  Signal<> progressed_;
  Signal<const rpc::StatusOr<void>&> state_waiters_;
  SidecarEventRecorder events_;
  Timer next_write_;
  Timer reservation_end_;
  Handle write_call_;
  OwnGameServerWatcher watcher_;
};

}  // namespace scrim::sdk
