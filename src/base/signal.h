#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/handle.h"

namespace scrim::inline base {

/// Calls its subscribers, in the order in which they subscribed.
template <typename... Args>
class Signal {
 public:
  using Callback = std::function<void(Args...)>;

  Handle Subscribe(Callback callback) {
    auto state = std::make_shared<Callback>(std::move(callback));
    // Only when the list would grow, so that many subscribers do not each pay for all.
    if (depth_ == 0 && callbacks_.size() == callbacks_.capacity())
      std::erase_if(callbacks_, [](const auto& weak) { return weak.expired(); });
    callbacks_.push_back(state);
    return Handle(std::move(state));
  }

  /// A subscriber may subscribe or unsubscribe meanwhile, but not destroy the Signal.
  void Emit(Args... args) {
    ++depth_;
    for (std::size_t i = 0, count = callbacks_.size(); i < count; ++i) {
      if (const auto callback = callbacks_[i].lock()) (*callback)(args...);
    }
    --depth_;
  }

 private:
  std::vector<std::weak_ptr<Callback>> callbacks_;
  int depth_ = 0;
};

}  // namespace scrim::inline base
