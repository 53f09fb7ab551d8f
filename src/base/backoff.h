#pragma once

#include <algorithm>

#include "base/runtime.h"

namespace scrim::inline base {

/// Delays that double up to a ceiling, with jitter so that replicas drift apart.
class Backoff {
 public:
  Backoff(Duration first, Duration longest) : first_(first), longest_(longest), next_(first) {}

  Duration Next(Runtime& runtime) {
    const Duration delay = runtime.Between(next_ / 2, next_);
    next_ = std::min(next_ * 2, longest_);
    return delay;
  }

  void Reset() { next_ = first_; }

 private:
  Duration first_;
  Duration longest_;
  Duration next_;
};

}  // namespace scrim::inline base
