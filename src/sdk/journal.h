#pragma once

#include <deque>
#include <vector>

#include "base/files.h"
#include "base/log.h"
#include "sdk/batch.h"

namespace scrim::sdk {

/// The calls that are acknowledged and not yet stored, in a file that outlasts the process. It has
/// a line of JSON for each batch, and then one for each later call. If the file cannot be written,
/// that is logged, and the sidecar serves on without it until it can.
class Journal {
 public:
  /// The file is in `folder`, and belongs to this server alone. `log` and `files` outlive it.
  Journal(Log& log, Files& files, const std::string& folder, const kube::Meta& server);

  /// What an earlier process left, in order.
  std::vector<Batch> Read();

  /// Notes one call, which `pending` already holds.
  void Append(const Batch& call, const std::deque<Batch>& pending);

  /// Makes the file hold just these.
  void Rewrite(const std::deque<Batch>& pending);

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
