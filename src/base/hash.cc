#include "base/hash.h"

#include <fmt/compile.h>
#include <xxhash.h>

namespace scrim::inline base {

std::uint64_t Hash(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string Hex(std::uint64_t hash) { return fmt::format(FMT_COMPILE("{:016x}"), hash); }

}  // namespace scrim::inline base
