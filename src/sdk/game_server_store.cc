#include "sdk/game_server_store.h"

namespace scrim::sdk {
namespace {

/// Kubernetes allows 256 KiB. The rest is room for what the sidecar and the controller add.
constexpr std::size_t kMaxAnnotationBytes = 255 << 10;

/// A server with only those entries that the edits change.
model::GameServer AffectedPart(const model::GameServer& server, const GameServerEdits& edits) {
  const auto copy_affected = [](const auto& edited, const auto& all, auto& part) {
    for (const auto& [key, edit] : edited) {
      if (const auto found = all.find(key); found != all.end()) part.insert(*found);
    }
  };
  model::GameServer part;
  copy_affected(edits.labels, server.labels, part.labels);
  copy_affected(edits.annotations, server.annotations, part.annotations);
  copy_affected(edits.lists, server.status.lists, part.status.lists);
  if (edits.players) part.status.players = server.status.players;
  return part;
}

}  // namespace

rpc::StatusOr<void> GameServerStore::Edit(const GameServerEdits& edits) {
  const model::GameServer& server = with_pending_edits();
  if (!size_) size_ = {server.AnnotationBytes(), EstimatedBytesOf(server)};
  model::GameServer part = AffectedPart(server, edits);
  Size after{size_->annotation_bytes - part.AnnotationBytes(),
             size_->total_bytes - EstimatedBytesOf(part)};
  edits.ApplyTo(part);
  after.annotation_bytes += part.AnnotationBytes();
  after.total_bytes += EstimatedBytesOf(part);
  if (after.annotation_bytes > std::max(kMaxAnnotationBytes, size_->annotation_bytes))
    return rpc::Refuse(rpc::Code::kInvalidArgument, "the annotations would take more than 255 KiB");
  if (after.total_bytes > std::max(kMaxServerBytes, size_->total_bytes))
    return rpc::Refuse(rpc::Code::kResourceExhausted, "the GameServer would take more than 1 MiB");
  RETURN_IF_ERROR(AcceptEdits(edits));
  size_ = after;
  return {};
}

}  // namespace scrim::sdk
