#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/duration.h"
#include "base/handle.h"
#include "base/ip_address.h"
#include "base/result.h"
#include "base/text.h"

namespace scrim::inline base {

/// `0.1.0`
std::string_view Version();

/// Go's spellings: `true`, `T`, `1`, and the like.
Result<bool> ParseBool(std::string_view text);

/// `IP:PORT`, or `:PORT` for every interface.
Result<HostPort> ParseListenAddress(const std::string& text);

/// A command line. Each flag writes to a variable that holds its default and outlives Parse.
/// This keeps CLI11, which is slow to compile, in one file.
class Flags : NonCopyable {
 public:
  /// Takes one value of a flag, or says what is wrong with it.
  using Setter = std::function<Result<void>(const std::string&)>;

  Flags(const std::string& command, const std::string& description);
  ~Flags();

  /// Later flags are listed under this heading in the help.
  void Section(const std::string& heading);

  /// `spec` is the names, a space, and what the help calls the value: `-o,--output FORMAT`.
  void Add(const std::string& spec, const std::string& help, Setter set,
           const std::string& shown_default = "");
  void Add(const std::string& spec, const std::string& help, std::string& value);
  void Add(const std::string& spec, const std::string& help, Duration& value);
  void Add(const std::string& spec, const std::string& help, HostPort& value);
  void Add(const std::string& spec, const std::string& help, std::int64_t& value,
           std::int64_t least, std::int64_t most);
  void AddRepeated(const std::string& spec, const std::string& help, Setter add);
  void AddSwitch(const std::string& name, const std::string& help, bool& value);

  /// Lets a variable give the value of the flag that was added last, where that is not given.
  void FallBackToEnvironment(const std::string& name);

  /// Takes `-name` as `--name`, as Go's programs do.
  void AllowOneDash();

  /// The arguments that are no flags.
  void AddArguments(const std::string& name, const std::string& help, Strings& values,
                    bool required = true);

  /// Fails with every mistake, one a line. Yields the text to print instead of running, if
  /// `--help` or `--version` asked for one. An empty variable counts as unset.
  Result<std::optional<std::string>> Parse(const Strings& arguments,
                                           const StringMap& environment = {});

  /// As a flag or as its variable.
  bool Given(const std::string& name) const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace scrim::inline base
