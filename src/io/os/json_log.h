#pragma once

#include "base/log.h"

namespace scrim::io {

/// Writes `{"time","level","message"}` lines to stderr. Any thread may use it.
class JsonLog final : public Log {
 public:
  void Write(Severity severity, std::string_view message) override;
};

}  // namespace scrim::io
