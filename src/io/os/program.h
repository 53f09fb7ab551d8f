#pragma once

#include <optional>
#include <string>

#include "base/flags.h"

// What every program does with its arguments, environment and exit status.
namespace scrim::io {

inline constexpr int kExitJobFailed = 1;
inline constexpr int kExitBadUsage = 2;

/// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

/// The folder that this program is in.
std::string ProgramFolder();

StringMap EnvironmentVariables();

/// Writes Printable(text) to stdout, and flushes. Fails if it could not be written.
Result<void> Print(std::string_view text);
void PrintToStderr(std::string_view text);

/// Prints the error to stderr, and returns `status`.
int ReportError(const Error& error, int status);

/// The status to exit with, if the arguments are bad or ask for help or the version.
std::optional<int> ParseFlagsOrExitStatus(Flags& flags, const Strings& arguments);

}  // namespace scrim::io
