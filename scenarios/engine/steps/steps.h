#pragma once

#include "scenarios/engine/stage.h"

namespace scrim::scenarios {

Attempt<> Perform(Stage& stage, const Apply& step);
Attempt<> Perform(Stage& stage, const Patch& step);
Attempt<> Perform(Stage& stage, const Delete& step);
Attempt<> Perform(Stage& stage, const Advance& step);
Attempt<> Perform(Stage& stage, const Fault& step);
Attempt<> Perform(Stage& stage, const RunLocality& step);
Attempt<> Perform(Stage& stage, const CallSdk& step);
Attempt<> Perform(Stage& stage, const Allocate& step);
Attempt<> Perform(Stage& stage, const Load& step);
Attempt<> Perform(Stage& stage, const Pick& pick);

/// Whether what the step expects is so at this moment.
Result<void> Probe(Stage& stage, const Expect& step);
Result<void> Probe(Stage& stage, const Request& step);

/// `service/web`, or `service/web in shop`.
std::string Describe(const kube::Resource& resource, const kube::Key& key);

/// Holds the outcome of `action` against a step's `rejected`.
Attempt<> Judge(const std::string& action, const Result<void>& outcome,
                const std::optional<std::string>& rejected);

/// The same for the API's reply to a write. A failure does not quote what is redacted.
Attempt<> JudgeWrite(Stage& stage, const std::string& verb, const kube::Request& request,
                     const kube::Reply& reply, const std::optional<std::string>& rejected);

}  // namespace scrim::scenarios
