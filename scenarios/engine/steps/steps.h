#pragma once

#include "scenarios/engine/failure_causes.h"
#include "scenarios/engine/step_context.h"

namespace scrim::scenarios {

StepResult<> RunStep(StepContext& context, const ApplyStep& step);
StepResult<> RunStep(StepContext& context, const PatchStep& step);
StepResult<> RunStep(StepContext& context, const DeleteStep& step);
StepResult<> RunStep(StepContext& context, const AdvanceStep& step);
StepResult<> RunStep(StepContext& context, const FaultStep& step);
StepResult<> RunStep(StepContext& context, const LocalityStep& step);
StepResult<> RunStep(StepContext& context, const SdkStep& step);
StepResult<> RunStep(StepContext& context, const AllocateStep& step);
StepResult<> RunStep(StepContext& context, const LoadStep& step);
StepResult<> RunStep(StepContext& context, const PickOption& pick);

/// Whether the step's expectation is true at this moment. An error says why not.
Result<void> EvaluateCheck(StepContext& context, const ExpectStep& step);
Result<void> EvaluateCheck(StepContext& context, const RequestStep& step);
Result<void> EvaluateCheck(StepContext& context, const XdsStep& step);

/// For an allocation that was refused: says what the Fleets that it selects hold, and makes them
/// the failure's subjects.
void AddFleetsOfRequest(World& world, const kube::Request& allocation, StepFailure& failure);

/// Without `rejected`, `action` must have succeeded. With it, the error must contain that text.
StepResult<> CheckRejection(const std::string& action, const Result<void>& action_result,
                            const std::optional<std::string>& rejected);

/// CheckRejection for the API's reply to a write. A failure does not quote redacted values,
/// and starts with `location` if that is given.
StepResult<> CheckWriteRejection(StepContext& context, const std::string& verb,
                                 const kube::Request& request, const kube::Reply& reply,
                                 const std::optional<std::string>& rejected,
                                 const std::string& location = "");

}  // namespace scrim::scenarios
