#include "base/table.h"

#include <algorithm>

namespace scrim::inline base {

namespace {

/// In characters, not bytes.
std::size_t WidthOf(const std::string& cell) {
  return std::ranges::count_if(cell, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

std::string FormatTable(std::vector<Strings> rows) {
  std::vector<std::size_t> widths;
  for (Strings& row : rows) {
    for (std::string& cell : row) cell = OneLine(cell);
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], WidthOf(row[i]));
  }
  std::string text;
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - WidthOf(row[i]) + 2, ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace scrim::inline base
