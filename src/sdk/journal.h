#pragma once

#include <deque>
#include <vector>

#include "base/files.h"
#include "base/log.h"
#include "sdk/write_batch.h"

namespace scrim::sdk {

/// The calls that are acknowledged and not yet stored, in a file that survives a restart. It has a
/// line of JSON for each batch, and then one for each later call. If the file cannot be written,
/// the sidecar logs that and keeps serving without it until a write succeeds.
class Journal {
 public:
  /// The file is in `folder`, and belongs to this server alone. `log` and `files` outlive it.
  Journal(Log& log, Files& files, const std::string& folder, const kube::Meta& server);

  /// The batches that an earlier process left, in order.
  std::vector<WriteBatch> Read();

  /// Appends one call, which `pending` already includes.
  void Append(const WriteBatch& call, const std::deque<WriteBatch>& pending);

  /// Replaces the file's content with `pending`.
  void Rewrite(const std::deque<WriteBatch>& pending);

 private:
  static constexpr std::size_t kMaxAppendedBytes = 256 << 10;

  Log& log_;
  Files& files_;
  std::string path_;
  std::size_t appended_bytes_ = 0;  // Since the last Rewrite.
  bool failing_ = false;
  bool warned_ = false;
};

}  // namespace scrim::sdk
