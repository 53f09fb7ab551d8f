#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace scrim::scenarios {

/// The values that a sweep gives one parameter.
struct VariedParameter {
  std::string name;
  Strings values;
};

/// Reads `NAME=A,B`. A comma inside brackets or braces belongs to its value.
Result<VariedParameter> ParseVariedParameter(const std::string& text);

/// Each is `fixed` and one value of each varied parameter. The last parameter changes fastest.
Result<std::vector<StringMap>> ListCombinations(const std::vector<VariedParameter>& varied,
                                                const StringMap& fixed);

}  // namespace scrim::scenarios
