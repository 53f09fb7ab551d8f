#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "base/runtime.h"
#include "base/signal.h"

namespace scrim::inline base {

/// The result of work that may have to wait. A function that can answer at once or later returns
/// one, so that the caller's completion never runs inside the call that started the work. A Future
/// owns the current step of its work, and dropping it cancels that.
///
///     const auto update = [&api](Reply old) { return kube::Call(api, UpdateOf(old)); };
///     return kube::Call(api, read).Then<Reply>(update);
template <typename T>
class [[nodiscard]] Future {
 public:
  using Callback = std::function<void(T)>;

  /// A result that is ready.
  template <std::convertible_to<T> Value = T>
  Future(Value&& value) : value_(std::in_place, std::forward<Value>(value)) {}  // NOLINT
  Future() : value_(std::in_place) {}

  /// Wraps work that reports through a callback. `start` takes the Callback, and returns the Handle
  /// of the work. The Callback must run once; it may destroy the work.
  template <typename Start>
  static Future From(Start&& start) {
    const auto state = std::make_shared<State>();
    state->step = start(FinisherOf(state));
    return Future(state);
  }

  /// The result, if there is no need to wait for it. It can be taken once.
  std::optional<T> TakeIfReady() {
    return std::exchange(state_ != nullptr ? state_->value : value_, std::nullopt);
  }

  /// Runs `done` once on the event loop, never from inside this call.
  Handle Await(Runtime& runtime, Callback done) && {
    if (std::optional<T> value = TakeIfReady()) {
      return runtime.After(0s, [done = std::move(done), value = std::move(*value)]() mutable {
        done(std::move(value));
      });
    }
    state_->done = std::move(done);
    return Handle(std::move(state_));
  }

  /// Chains a step. `next` gets this result as soon as there is one, which may be inside this call,
  /// and returns a `U` or a Future of one.
  template <typename U, typename Next>
  Future<U> Then(Next next) && {
    if (std::optional<T> value = TakeIfReady()) return next(std::move(*value));
    const auto chain = std::make_shared<typename Future<U>::State>();
    state_->done = [weak = std::weak_ptr(chain), next = std::move(next)](T value) mutable {
      Future<U> step = next(std::move(value));
      const auto chain = weak.lock();
      if (chain == nullptr) return;
      if (std::optional<U> result = step.TakeIfReady()) return chain->Finish(std::move(*result));
      step.state_->done = Future<U>::FinisherOf(chain);
      chain->step = Handle(std::move(step.state_));
    };
    chain->step = Handle(std::move(state_));
    return Future<U>(chain);
  }

  /// If `signal` fires before there is a result, the work is cancelled and the result is this one.
  Future CancelOn(Signal<>& signal, T result) && {
    if (std::optional<T> value = TakeIfReady()) return std::move(*value);
    state_->cancellation =
        signal.Subscribe([weak = std::weak_ptr(state_), result = std::move(result)] {
          const std::shared_ptr<State> state = weak.lock();
          state->step = {};
          state->Finish(result);
        });
    return std::move(*this);
  }

  Future(Future&&) noexcept = default;
  Future& operator=(Future&&) noexcept = default;

 private:
  template <typename U>
  friend class Future;

  struct State {
    void Finish(T result) {
      cancellation = {};
      const Callback waiting = std::exchange(done, nullptr);
      if (waiting) return waiting(std::move(result));
      value = std::move(result);
    }

    std::optional<T> value;  // Set if the result came before anyone waited for it.
    Callback done;
    Handle step;
    Handle cancellation;
  };

  explicit Future(const std::shared_ptr<State>& state) : state_(state) {}

  static Callback FinisherOf(const std::shared_ptr<State>& state) {
    return [weak = std::weak_ptr(state)](T result) {
      if (const std::shared_ptr<State> alive = weak.lock()) alive->Finish(std::move(result));
    };
  }

  std::optional<T> value_;
  std::shared_ptr<State> state_;  // Null if the result was ready from the start.
};

}  // namespace scrim::inline base
