#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace scrim::scenarios {

/// How a load fares over time, in about ten rows. Times count from its start.
class LoadTally {
 public:
  explicit LoadTally(Duration span);

  void NoteAnswer(Duration asked_at, bool refused);
  void NoteIdle(Duration at, int servers);

  std::int64_t refused() const;
  std::string Table(int line) const;

 private:
  struct Row {
    std::int64_t asked = 0;
    std::int64_t refused = 0;
    std::optional<int> least_idle;
    int most_idle = 0;
  };

  Row& RowAt(Duration at);

  Duration step_;
  std::vector<Row> rows_;
};

}  // namespace scrim::scenarios
