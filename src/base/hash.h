#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scrim::inline base {

/// A content hash that is the same in every process and release. It is no defence against forgery.
std::uint64_t Hash(std::string_view bytes, std::uint64_t seed = 0);

/// Sixteen hexadecimal digits.
std::string Hex(std::uint64_t hash);

}  // namespace scrim::inline base
