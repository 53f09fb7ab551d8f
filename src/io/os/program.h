#pragma once

#include <optional>
#include <string>

#include "base/flags.h"

// What every program does with its arguments, environment and exit status.
namespace scrim::io {

inline constexpr int kJobFailed = 1;
inline constexpr int kBadUsage = 2;

/// Empty if it is not set.
std::string EnvironmentVariable(const char* name);

/// The folder that this program is in.
std::string ProgramFolder();

/// All the variables.
StringMap Environment();

/// Writes the text as Printable makes it, and flushes. Fails if it could not be written.
Result<void> Print(std::string_view text);
void PrintToStderr(std::string_view text);

/// Prints the error to stderr, and returns `status`.
int Report(const Error& error, int status);

/// The status to exit with, if the arguments are bad or ask for help or the version.
std::optional<int> ParseOrExit(Flags& flags, const Strings& arguments);

}  // namespace scrim::io
