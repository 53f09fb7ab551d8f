#include "base/flags.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <set>

namespace scrim::inline base {

std::string_view Version() { return SCRIM_VERSION; }

Result<bool> ParseBool(std::string_view text) {
  const std::string word = Lowercase(text);
  if (word == "true" || word == "t" || word == "1") return true;
  if (word == "false" || word == "f" || word == "0") return false;
  return Fail("{} is not true or false", Quote(text));
}

struct Flags::Parser {
  struct Variable {
    std::string name;
    CLI::Option* option = nullptr;
    Setter set;
  };

  Parser(const std::string& command, const std::string& description) : app(description, command) {}

  CLI::Option* Add(const std::string& spec, const std::string& help, Setter set) {
    const Strings words = Split(spec, ' ');
    last.set = set;
    const auto take = [this, set = std::move(set),
                       name = Split(words[0], ',').back()](const Strings& values) {
      for (const std::string& value : values) {
        if (const auto done = set(value); !done)
          errors.push_back(name + ": " + done.error().message);
      }
      return true;
    };
    last.option = app.add_option(words[0], take, help)->type_name(words.back())->group(section);
    return last.option;
  }

  void ReadVariables(const StringMap& environment) {
    for (const Variable& variable : variables) {
      const std::string value = ValueOf(environment, variable.name);
      if (value.empty() || variable.option->count() > 0) continue;
      from_variables.insert(variable.option->get_name());
      if (const auto done = variable.set(value); !done)
        errors.push_back(variable.name + ": " + done.error().message);
    }
  }

  /// The arguments as CLI11 needs them: last first, with two dashes, and with `--name=` and
  /// `-n=value` split, which it would misread.
  Strings Prepare(const Strings& arguments) const {
    Strings prepared;
    bool is_value = false;
    for (std::string argument : arguments) {
      if (is_value || !argument.starts_with('-')) {
        is_value = false;
        prepared.push_back(std::move(argument));
        continue;
      }
      if (one_dash && argument.size() > 2 && argument[1] != '-') argument.insert(0, "-");
      const std::string name = Split(argument, '=')[0];
      const CLI::Option* option = app.get_option_no_throw(name);
      const bool takes_value = option != nullptr && option->get_items_expected_min() > 0;
      is_value = takes_value && argument == name;
      if (takes_value && !is_value && (argument == name + "=" || name.size() == 2)) {
        prepared.insert(prepared.end(), {name, argument.substr(name.size() + 1)});
      } else {
        prepared.push_back(std::move(argument));
      }
    }
    return {prepared.rbegin(), prepared.rend()};
  }

  void RefuseUnknown(const std::string& argument) {
    if (!argument.starts_with('-')) {
      errors.push_back("unexpected argument " + Quote(argument));
      return;
    }
    Strings known;
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
    const std::string name = Split(argument, '=')[0];
    errors.push_back("unknown flag " + name + Suggest(name, known));
  }

  CLI::App app;
  std::string section = "Options";
  Strings errors;
  bool one_dash = false;
  Variable last;  // The flag that was added last.
  std::vector<Variable> variables;
  std::set<std::string> from_variables;
};

Result<HostPort> ParseListenAddress(const std::string& text) {
  const auto parsed = HostPort::Parse(text.starts_with(':') ? "0.0.0.0" + text : text);
  if (parsed && parsed->port != 0 && IpAddress::Parse(parsed->host)) return *parsed;
  return Fail("{} is not an IP address and port, such as 127.0.0.1:8080 or [::]:8080", Quote(text));
}

Flags::Flags(const std::string& command, const std::string& description)
    : parser_(std::make_unique<Parser>(command, description)) {
  parser_->app.allow_extras();
  parser_->app.get_formatter()->column_width(36);
  parser_->app.set_version_flag("--version",
                                fmt::format("{} {}", Split(command, ' ')[0], Version()));
}

Flags::~Flags() = default;

void Flags::Section(const std::string& heading) { parser_->section = heading; }

void Flags::Add(const std::string& spec, const std::string& help, Setter set,
                const std::string& shown_default) {
  const std::string suffix = shown_default.empty() ? "" : " (default " + shown_default + ")";
  parser_->Add(spec, help + suffix, std::move(set))->take_last();
}

void Flags::Add(const std::string& spec, const std::string& help, std::string& value) {
  const auto set = [&value](const std::string& text) -> Result<void> {
    value = text;
    return {};
  };
  Add(spec, help, set, value);
}

void Flags::Add(const std::string& spec, const std::string& help, Duration& value) {
  const auto set = [&value](const std::string& text) -> Result<void> {
    ASSIGN_OR_RETURN(value, ParseDuration(text));
    return {};
  };
  Add(spec, help, set, FormatDuration(value));
}

void Flags::Add(const std::string& spec, const std::string& help, HostPort& value) {
  const auto set = [&value](const std::string& text) -> Result<void> {
    ASSIGN_OR_RETURN(value, ParseListenAddress(text));
    return {};
  };
  Add(spec, help, set, value.ToString());
}

void Flags::Add(const std::string& spec, const std::string& help, std::int64_t& value,
                std::int64_t least, std::int64_t most) {
  const auto set = [&value, least, most](const std::string& text) -> Result<void> {
    const auto number = ParseInt(text);
    if (!number || *number < least || *number > most) {
      return Fail("{} is not a whole number from {} to {}", Quote(text), least, most);
    }
    value = *number;
    return {};
  };
  Add(spec, help, set, value < least ? "" : std::to_string(value));
}

void Flags::AddRepeated(const std::string& spec, const std::string& help, Setter add) {
  parser_->Add(spec, help, std::move(add))->take_all();
}

void Flags::AddSwitch(const std::string& name, const std::string& help, bool& value) {
  parser_->last.option = parser_->app.add_flag(name, value, help)->group(parser_->section);
  parser_->last.set = [&value](const std::string& text) -> Result<void> {
    ASSIGN_OR_RETURN(value, ParseBool(text));
    return {};
  };
}

void Flags::FallBackToEnvironment(const std::string& name) {
  Parser::Variable& variable = parser_->variables.emplace_back(parser_->last);
  variable.name = name;
  variable.option->description(fmt::format("{} [{}]", variable.option->get_description(), name));
}

void Flags::AddArguments(const std::string& name, const std::string& help, Strings& values,
                         bool required) {
  parser_->app.add_option(name, values, help)->required(required)->type_name("");
}

void Flags::AllowOneDash() { parser_->one_dash = true; }

Result<std::optional<std::string>> Flags::Parse(const Strings& arguments,
                                                const StringMap& environment) {
  try {
    parser_->app.parse(parser_->Prepare(arguments));
  } catch (const CLI::CallForHelp&) {
    return parser_->app.help();
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + "\n";
  } catch (const CLI::Error& error) {
    parser_->errors.emplace_back(error.what());
  }
  for (const std::string& argument : parser_->app.remaining()) {
    if (argument != "--") parser_->RefuseUnknown(argument);
  }
  parser_->ReadVariables(environment);
  if (!parser_->errors.empty()) return Fail("{}", Join(parser_->errors, "\n"));
  return std::nullopt;
}

bool Flags::Given(const std::string& name) const {
  return parser_->app.count(name) > 0 || parser_->from_variables.contains(name);
}

}  // namespace scrim::inline base
