#pragma once

#include <optional>
#include <string>

#include "base/runtime.h"

namespace scrim::inline base {

/// The messages of a reply that goes on, such as a watch. The transport takes one only when it has
/// sent the last, so what a slow client costs is the Feed's decision. It drops the Feed when the
/// client leaves.
class Feed : Pinned {
 public:
  virtual ~Feed() = default;

  /// Nothing if none is waiting.
  virtual std::optional<std::string> Next() = 0;

  /// Whether no message will follow those that wait.
  virtual bool ended() const { return false; }

  /// `task` runs whenever a message may have come. It may drop the Feed.
  void OnMore(Task task) { on_more_ = std::move(task); }

 protected:
  void Announce() const {
    if (const Task task = on_more_) task();
  }

 private:
  Task on_more_;
};

}  // namespace scrim::inline base
