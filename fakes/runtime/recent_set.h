#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

namespace scrim::fakes {

/// A set that forgets its oldest members, so that a long simulation stays within bounds.
template <typename T>
class RecentSet {
 public:
  static constexpr std::size_t kSize = 5000;

  /// Returns the member that had to go, if any.
  std::optional<T> Add(const T& member) {
    order_.emplace_back(member, turns_[member] = ++last_turn_);
    if (order_.size() <= kSize) return std::nullopt;
    auto [oldest, turn] = std::move(order_.front());
    order_.pop_front();
    const auto found = turns_.find(oldest);
    if (found == turns_.end() || found->second != turn) return std::nullopt;
    turns_.erase(found);
    return std::move(oldest);
  }

  void Erase(const T& member) { turns_.erase(member); }
  bool Has(const T& member) const { return turns_.contains(member); }

 private:
  std::map<T, std::uint64_t> turns_;  // When each was last added.
  std::deque<std::pair<T, std::uint64_t>> order_;
  std::uint64_t last_turn_ = 0;
};

}  // namespace scrim::fakes
