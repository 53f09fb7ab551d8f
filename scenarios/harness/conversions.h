#pragma once

#include <stdexcept>

#include "base/json.h"
#include "base/result.h"
#include "base/text.h"
#include "scrim/scenario.h"

// Between the types of the installed headers and our own.
namespace scrim::harness {

Json FromPublic(const nlohmann::json& value);
nlohmann::json ToPublic(const Json& value);

/// The scenario as scenarios::ReadDraft takes it.
Json DraftOf(const Scenario& scenario);

template <typename T, typename E>
T ValueOrThrow(tl::expected<T, E> result) {
  if (!result) throw std::runtime_error(Printable(result.error().message));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace scrim::harness
