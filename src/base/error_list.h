#pragma once

#include <string>

#include "base/result.h"
#include "base/text.h"

namespace scrim::inline base {

/// Collects errors, so that a user hears of all of them at once.
class ErrorList {
 public:
  void Add(std::string message) { messages_.push_back(std::move(message)); }

  /// The value; or, once the error is noted, a default one.
  template <typename T>
  T Collect(Result<T> result) {
    if (!result) {
      Add(std::move(result.error().message));
      return T();
    }
    if constexpr (!std::is_void_v<T>) return std::move(*result);
  }

  /// Fails with one problem a line.
  Result<void> ToResult() const {
    if (messages_.empty()) return {};
    return Fail("{}", Join(messages_, "\n"));
  }

 private:
  Strings messages_;
};

}  // namespace scrim::inline base
