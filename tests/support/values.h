#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/field.h"
#include "base/tls.h"

namespace scrim::inline base {

inline std::ostream& operator<<(std::ostream& out, const Json& json) { return out << Dump(json); }

}  // namespace scrim::inline base

namespace scrim::tests {

/// One YAML document, which must be valid.
Json Yaml(const std::string& text);

/// A fresh self-signed certificate with its key, and itself as the CA.
Tls MakeTls(const std::string& common_name);

/// The value of a result that must have one.
template <typename T, typename E>
T Must(tl::expected<T, E> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline Json MustParse(std::string_view json) { return Must(ParseJson(json)); }

/// The error's message, or `(no error)`.
template <typename T, typename E>
std::string ErrorOf(const tl::expected<T, E>& result) {
  return result ? "(no error)" : result.error().message;
}

}  // namespace scrim::tests
