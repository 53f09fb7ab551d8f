#pragma once

#include <vector>

#include "scenarios/engine/read/parameters.h"

namespace scrim::scenarios {

struct StepDocument {
  Document document;
  int line = 0;  // As in Step.
  std::string included_at;
};

/// The scenario's steps, with those of the named file in the place of each `include`. Adds the
/// files to `referenced_files`.
Result<std::vector<StepDocument>> ListSteps(const Document& scenario, Files& files,
                                            ParameterExpander& expander, Strings& referenced_files);

}  // namespace scrim::scenarios
