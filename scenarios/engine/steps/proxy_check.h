#pragma once

#include "scenarios/engine/step_context.h"

namespace scrim::scenarios {

/// A condition that each proxy must meet.
struct ProxyCheck {
  std::string subject;          // Starts the message of a failure.
  std::string host;             // Names the Service where the search for a cause starts.
  bool inputs_changed = false;  // Whether anything but the proxies has changed since the last call.
  std::function<Result<void>(const fakes::FakeProxy&)> check;
};

/// For a StepContext::Condition. It repeats its last result while nothing has changed.
Result<void> CheckEveryProxy(StepContext& context, const ProxyCheck& check);

}  // namespace scrim::scenarios
