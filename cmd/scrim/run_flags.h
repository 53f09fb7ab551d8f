#pragma once

#include <cstddef>

#include "base/flags.h"

// The flags that `run`, `fuzz` and `sweep` share.
namespace scrim::cmd {

/// One of several parts of a list of runs. Runs are dealt out in turn, and part 0 is also part N,
/// so that both 0 to N-1 and 1 to N cover the list.
class Shard {
 public:
  void AddTo(Flags& flags) {
    flags.Add(
        "--shard I/N", "Make only part I of N of the runs; count from 0 or from 1",
        [this](const std::string& text) -> Result<void> {
          const Strings parts = Split(text, '/');
          const std::int64_t index = ParseInt(parts[0]).value_or(-1);
          const std::int64_t count = ParseInt(parts.back()).value_or(0);
          if (parts.size() != 2 || count < 1 || count > 1'000'000 || index < 0 || index > count)
            return Fail("must be I/N with I from 0 to N, such as 2/8");
          count_ = count;
          first_ = (index + count - 1) % count;
          return {};
        });
  }

  bool is_whole() const { return count_ == 1; }

  /// How many of `all` runs it has.
  std::size_t SizeOf(std::size_t all) const { return (all + count_ - 1 - first_) / count_; }

  /// The number in the whole list of its run at `index`.
  std::size_t operator[](std::size_t index) const { return first_ + index * count_; }

 private:
  std::size_t first_ = 0;
  std::size_t count_ = 1;
};

inline void AddSetFlag(Flags& flags, StringMap& overrides) {
  flags.AddRepeated(
      "--set NAME=VALUE", "Give a parameter another value",
      [&overrides](const std::string& text) -> Result<void> {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) return Fail("must be NAME=VALUE");
        if (!overrides.emplace(text.substr(0, equals), text.substr(equals + 1)).second)
          return Fail("{} is set twice", Quote(text.substr(0, equals)));
        return {};
      });
}

}  // namespace scrim::cmd
