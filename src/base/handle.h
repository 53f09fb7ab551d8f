#pragma once

#include <memory>
#include <utility>

namespace scrim::inline base {

/// Keeps a timer, call or subscription alive. Once it is dropped, none of its callbacks runs again,
/// which is how the callbacks of a crashed process die with it. It may be dropped from inside one
/// of those callbacks.
class [[nodiscard]] Handle {
 public:
  Handle() = default;

  /// The issuer keeps only a weak pointer to `state`.
  explicit Handle(std::shared_ptr<void> state) : state_(std::move(state)) {}

  Handle(Handle&&) = default;
  Handle& operator=(Handle&&) = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() = default;

  /// Whether it was issued and not dropped, even if its work is over.
  explicit operator bool() const { return state_ != nullptr; }

 private:
  std::shared_ptr<void> state_;
};

/// A base for objects whose address is held by callbacks.
class NonCopyable {
 public:
  NonCopyable(const NonCopyable&) = delete;
  NonCopyable& operator=(const NonCopyable&) = delete;

 protected:
  NonCopyable() = default;
  ~NonCopyable() = default;
};

}  // namespace scrim::inline base
