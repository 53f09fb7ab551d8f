#include "scenarios/engine/load_tally.h"

namespace scrim::scenarios {
namespace {

constexpr int kMaxRows = 12;

/// A round span, of which kMaxRows cover the whole.
Duration StepFor(Duration span) {
  for (const Duration step :
       std::initializer_list<Duration>{1s, 5s, 10s, 30s, 1min, 5min, 10min, 30min}) {
    if (step * kMaxRows >= span) return step;
  }
  return std::chrono::ceil<std::chrono::hours>(span / kMaxRows);
}

}  // namespace

LoadTally::LoadTally(Duration span) : step_(StepFor(span)) {}

LoadTally::Row& LoadTally::RowAt(Duration at) {
  const auto index = static_cast<std::size_t>(at / step_);
  rows_.resize(std::max(rows_.size(), index + 1));
  return rows_[index];
}

void LoadTally::NoteAnswer(Duration asked_at, bool refused) {
  Row& row = RowAt(asked_at);
  ++row.asked;
  row.refused += refused ? 1 : 0;
}

void LoadTally::NoteIdle(Duration at, int servers) {
  Row& row = RowAt(at);
  row.least_idle = std::min(servers, row.least_idle.value_or(servers));
  row.most_idle = std::max(servers, row.most_idle);
}

std::int64_t LoadTally::refused() const {
  std::int64_t sum = 0;
  for (const Row& row : rows_) sum += row.refused;
  return sum;
}

std::string LoadTally::Table(int line) const {
  constexpr const char* kColumns = "  {:>10} {:>8} {:>8}  {}\n";
  std::string table = fmt::format(kColumns, "from", "asked", "refused", "idle Ready servers");
  std::int64_t asked = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    asked += row.asked;
    table +=
        fmt::format(kColumns, FormatDuration(step_ * static_cast<int>(i)), row.asked, row.refused,
                    row.least_idle ? fmt::format("{} to {}", *row.least_idle, row.most_idle) : "");
  }
  return fmt::format("  load at line {}: {} asked, {} refused\n{}", line, asked, refused(), table);
}

}  // namespace scrim::scenarios
