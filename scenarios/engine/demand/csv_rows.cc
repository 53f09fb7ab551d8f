#include "scenarios/engine/demand/csv_rows.h"

#include <boost/tokenizer.hpp>

namespace scrim::scenarios {

Result<std::vector<CsvRow>> SplitCsv(std::string_view text, char separator, std::size_t max_rows) {
  constexpr std::size_t kMaxRowBytes = 64 << 10;
  const boost::escaped_list_separator<char> syntax("", std::string(1, separator), "\"");
  std::vector<CsvRow> rows;
  for (int line = 1; !text.empty() && rows.size() < max_rows;) {
    // A line end inside quotes belongs to its cell.
    std::size_t end = 0;
    bool in_quotes = false;
    for (; end < text.size() && end <= kMaxRowBytes && (in_quotes || text[end] != '\n'); ++end)
      in_quotes = in_quotes != (text[end] == '"');
    if (in_quotes) return Fail("{}: a quote is not closed", line);
    if (end > kMaxRowBytes) return Fail("{}: a row may have at most 64 KiB", line);
    const std::string record(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));

    CsvRow row{line};
    line += 1 + static_cast<int>(std::ranges::count(record, '\n'));
    for (std::string cell : boost::tokenizer(record, syntax)) {
      for (const char* no_break_space : {"\u00a0", "\u202f"}) ReplaceAll(cell, no_break_space, " ");
      if (!row.cells.empty() || !Trim(cell).empty()) row.cells.emplace_back(Trim(cell));
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() && !row.cells[0].starts_with('#')) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace scrim::scenarios
