#pragma once

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <string>
#include <utility>

// The namespace is inline so that `Result` and `Duration` need no prefix anywhere in Scrim.
namespace scrim::inline base {

/// An expected failure. The message names the place, the cause and the way out.
struct Error {
  std::string message;
};

template <typename T>
using Result = tl::expected<T, Error>;

/// `return Fail("cannot read {}", path);`
template <typename... Args>
tl::unexpected<Error> Fail(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace scrim::inline base

#define SCRIM_PASTE_TOKENS(a, b) a##b
#define SCRIM_PASTE(a, b) SCRIM_PASTE_TOKENS(a, b)

/// Returns the error of a failed result from the enclosing function.
#define RETURN_IF_ERROR(...)                            \
  if (auto scrim_result = (__VA_ARGS__); !scrim_result) \
  return tl::unexpected(std::move(scrim_result.error()))

/// `ASSIGN_OR_RETURN(const std::string text, files.Read(path));`
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, ...)                                              \
  auto SCRIM_PASTE(scrim_result, __LINE__) = (__VA_ARGS__);                        \
  if (!SCRIM_PASTE(scrim_result, __LINE__))                                        \
    return tl::unexpected(std::move(SCRIM_PASTE(scrim_result, __LINE__).error())); \
  target = std::move(*SCRIM_PASTE(scrim_result, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
