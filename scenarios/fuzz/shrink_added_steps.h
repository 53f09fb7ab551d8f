#pragma once

#include "scenarios/engine/run.h"
#include "scenarios/fuzz/inject_faults.h"

namespace scrim::scenarios {

/// Shrinks a draft that breaks one of the user's own invariants. Without one of the user's actions,
/// or a wait before one, that invariant could break for another reason. So only added steps go, and
/// those of the user's that follow the last action or the failure.
Json ShrinkAddedSteps(const VariedDraft& varied, const RunResult& failure,
                      const std::function<bool(const Json& draft)>& fails);

}  // namespace scrim::scenarios
