#include "io/os/program.h"

#include <cstdlib>
#include <iostream>

namespace scrim::io {

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int Report(const Error& error, int status) {
  std::cerr << error.message << "\n";
  return status;
}

std::optional<int> ParseOrExit(Flags& flags, const Strings& arguments) {
  const auto parsed = flags.Parse(arguments);
  if (!parsed) return Report({parsed.error().message + "\nSee --help."}, kBadUsage);
  const std::optional<std::string>& text = *parsed;
  if (!text) return std::nullopt;
  std::cout << *text;
  return 0;
}

}  // namespace scrim::io
