#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

namespace scrim::tests {

/// Each target defines this. A crash, a hang, a sanitizer's report or a failed Require is a
/// finding.
void Fuzz(const std::string& input);

inline void Require(bool holds, const std::string& claim) {
  if (holds) return;
  std::cerr << "this does not hold: " << claim << "\n";
  std::abort();
}

}  // namespace scrim::tests

// NOLINTNEXTLINE(misc-definitions-in-headers): one file of each program includes this.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  scrim::tests::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
