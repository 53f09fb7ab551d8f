#include "io/os/program.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace scrim::io {

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string ProgramFolder() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

StringMap EnvironmentVariables() {
  StringMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

Result<void> Print(std::string_view text) {
  if (std::cout << Printable(text) << std::flush) return {};
  return Fail("cannot write to standard output");
}

void PrintToStderr(std::string_view text) { std::cerr << Printable(text); }

int ReportError(const Error& error, int status) {
  PrintToStderr(error.message + "\n");
  return status;
}

std::optional<int> ParseFlagsOrExitStatus(Flags& flags, const Strings& arguments) {
  const auto parsed = flags.Parse(arguments, EnvironmentVariables());
  if (!parsed) return ReportError({parsed.error().message + "\nSee --help."}, kExitBadUsage);
  const std::optional<std::string>& text = *parsed;
  if (!text) return std::nullopt;
  std::cout << *text;
  return 0;
}

}  // namespace scrim::io
