#pragma once

#include "scenarios/engine/read/steps.h"

// Parts that several kinds of step have.
namespace scrim::scenarios {

/// The one of `keys` that the map has.
std::string ExactlyOne(const Field& map, const Strings& keys);

void RequireTrue(const Field& field);

/// A name that may be `$name` or `$name.some.field`.
std::string CheckName(const Field& field, const std::string& name, const StepContext& context);

kube::Resource ReadKind(const Field& field, const std::string& name, const StepContext& context);
std::string ReadNamespace(const Field& field, std::string_view fallback);
kube::Selector ReadSelectorText(const Field& field);
Timing ReadTiming(const Field& step, const Field& body);
Json ReadHas(const Field& body);
std::optional<std::string> ReadRejected(const Field& map);

/// The word of an `as`, or nothing.
std::string ReadVariable(const Field& as);

// The readers of the larger steps, each in a file of its own.
Request ReadRequest(const Field& step, const Field& body);
Fault ReadFault(const Field& body, const StepContext& context);
Allocate ReadAllocate(const Field& body);
Load ReadLoad(const Field& step, const Field& body);

}  // namespace scrim::scenarios
