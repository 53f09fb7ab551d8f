#pragma once

#include <fmt/printf.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "base/yaml/document.h"

namespace scrim::scenarios {

/// Random choices that depend only on the seed, and are the same on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  int Below(std::size_t count) { return static_cast<int>(engine_() % count); }
  int Between(int min, int max) { return min + Below(max - min + 1); }
  bool PercentChance(int chance) { return Below(100) < chance; }

  template <typename T>
  T Choose(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }
  std::string OneOf(const Strings& choices) { return Choose(choices); }

 private:
  std::mt19937_64 engine_;
};

/// Replaces each `%s` with the next value. Callers pass a braced list because, unlike function
/// arguments, it is evaluated in order, which fixes the order of their random draws.
inline std::string FillTemplate(std::string_view pattern, const Strings& values) {
  std::string text;
  for (const std::string& value : values) {
    const std::size_t placeholder = pattern.find("%s");
    text.append(pattern.substr(0, placeholder)).append(value);
    pattern.remove_prefix(placeholder + 2);
  }
  return text.append(pattern);
}

/// Parses YAML that the fuzzer itself wrote, which must be valid.
inline Json DraftFromYaml(std::string yaml) {
  return ParseDocument("draft", std::move(yaml)).value().json;
}

}  // namespace scrim::scenarios
