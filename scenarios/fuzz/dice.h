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

/// The choices of one seed. They are the same on every machine.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int Below(std::size_t count) { return static_cast<int>(random_() % count); }
  int Between(int least, int most) { return least + Below(most - least + 1); }
  bool Percent(int chance) { return Below(100) < chance; }

  template <typename T>
  T Among(const std::vector<T>& pool) {
    return pool[Below(pool.size())];
  }
  std::string OneOf(const Strings& pool) { return Among(pool); }

 private:
  std::mt19937_64 random_;
};

/// Our own YAML with each `%s` filled in. Callers pass a braced list, which alone fixes the order
/// in which its dice are thrown.
inline std::string Fill(std::string_view pattern, const Strings& values) {
  std::string text;
  for (const std::string& value : values) {
    const std::size_t hole = pattern.find("%s");
    text.append(pattern.substr(0, hole)).append(value);
    pattern.remove_prefix(hole + 2);
  }
  return text.append(pattern);
}

/// The value of our own YAML.
inline Json Draft(std::string yaml) { return ParseDocument("draft", std::move(yaml)).value().json; }

}  // namespace scrim::scenarios
