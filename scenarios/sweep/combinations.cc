#include "scenarios/sweep/combinations.h"

namespace scrim::scenarios {

Result<VariedParameter> ParseVariedParameter(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    return Fail("must be NAME=A,B, such as buffer=5,10");
  VariedParameter varied{text.substr(0, equals), {""}};
  int depth = 0;
  for (const char c : text.substr(equals + 1)) {
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (c == ',' && depth == 0) {
      varied.values.emplace_back();
    } else {
      varied.values.back() += c;
    }
  }
  std::set<std::string> seen;
  for (std::string& value : varied.values) {
    value = std::string(Trim(value));
    if (value.empty()) return Fail("{} has an empty value", Quote(varied.name));
    if (!seen.insert(value).second)
      return Fail("{} has {} twice", Quote(varied.name), Quote(value));
  }
  return varied;
}

Result<std::vector<StringMap>> ListCombinations(const std::vector<VariedParameter>& varied,
                                                const StringMap& fixed) {
  constexpr std::size_t kMaxCombinations = 10'000;
  std::vector<StringMap> combinations{fixed};
  for (const auto& [name, values] : varied) {
    if (combinations[0].contains(name))
      return Fail("{} is given twice in --vary and --set", Quote(name));
    if (combinations.size() * values.size() > kMaxCombinations)
      return Fail("--vary gives more than {} combinations", kMaxCombinations);
    for (const StringMap& earlier : std::exchange(combinations, {})) {
      for (const std::string& value : values) combinations.emplace_back(earlier)[name] = value;
    }
  }
  return combinations;
}

}  // namespace scrim::scenarios
