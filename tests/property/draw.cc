#include "draw.h"

#include <rapidcheck.h>

#include <cstdlib>

namespace scrim::tests {
namespace {

// RC_PARAMS in the environment explores other seeds.
const int kSeeded = setenv("RC_PARAMS", "seed=1 max_success=200", /*replace=*/0);

}  // namespace

int RandomBelow(int count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}

}  // namespace scrim::tests
