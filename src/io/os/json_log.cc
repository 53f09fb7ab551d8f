#include "io/os/json_log.h"

#include <cstdio>

#include "base/duration.h"
#include "base/json.h"
#include "base/text.h"

namespace scrim::io {

void JsonLog::Write(Severity severity, std::string_view message) {
  const std::string line = fmt::format(R"({{"time":"{}","level":"{}","message":{}}})",
                                       FormatMicroTime(std::chrono::system_clock::now()),
                                       NameOf(severity), Printable(Dump(message))) +
                           "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace scrim::io
