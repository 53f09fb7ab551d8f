#pragma once

#include <fmt/format.h>

#include <string>

#include "base/text.h"

namespace scrim::scenarios {

/// For the text or an attribute of XML or HTML.
inline std::string EscapeMarkup(const std::string& text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace scrim::scenarios
