#pragma once

#include <optional>
#include <string>

#include "base/runtime.h"

namespace scrim::inline base {

/// The messages of a reply that goes on, such as a watch. The transport takes one only when it has
/// sent the last, so what a slow client costs is the Feed's decision. It drops the Feed when the
/// client leaves.
class MessageStream : NonCopyable {
 public:
  virtual ~MessageStream() = default;

  /// Nothing if none is waiting.
  virtual std::optional<std::string> Next() = 0;

  /// Whether no message will follow those that wait.
  virtual bool ended() const { return false; }

  /// `task` runs whenever a message may have come. It may drop the Feed.
  void OnReadable(Task task) { on_readable_ = std::move(task); }

 protected:
  void NotifyReadable() const {
    if (const Task task = on_readable_) task();
  }

 private:
  Task on_readable_;
};

}  // namespace scrim::inline base
