#include "model/feature_gates.h"

#include <array>

#include "base/url.h"

namespace scrim::model {
namespace {

constexpr auto kGates = std::to_array<std::pair<std::string_view, bool FeatureGates::*>>({
    {"CountsAndLists", &FeatureGates::counts_and_lists},
    {"FleetAutoscaleRequestMetaData", &FeatureGates::autoscale_request_metadata},
    {"PlayerTracking", &FeatureGates::player_tracking},
    {"ScheduledAutoscaler", &FeatureGates::scheduled_autoscaler},
    {"SidecarContainers", &FeatureGates::sidecar_containers},
});

}  // namespace

Result<FeatureGates> FeatureGates::Parse(std::string_view text) {
  const std::optional<StringMap> settings = ParseQuery(text);
  if (!settings) return Fail("{} is not of the form A=true&B=false", Quote(text));
  FeatureGates gates;
  for (const auto& [name, value] : *settings) {
    const Result<bool> on = ParseBool(value);
    if (!on) return Fail("gate {}: {}", Quote(name), on.error().message);
    const auto known =
        std::ranges::find(kGates, name, [](const auto& entry) { return entry.first; });
    if (known == kGates.end()) {
      gates.ignored_names.push_back(name);
    } else {
      gates.*known->second = *on;
    }
  }
  return gates;
}

std::string FeatureGates::ToString() const {
  Strings settings;
  for (const auto& [name, gate] : kGates)
    settings.push_back(fmt::format("{}={}", name, this->*gate));
  return Join(settings, "&");
}

void FeatureGates::AddTo(Flags& flags) {
  const auto set = [this](const std::string& text) -> Result<void> {
    ASSIGN_OR_RETURN(*this, Parse(text));
    return {};
  };
  flags.Add("--feature-gates GATES", "Agones's gates; other names are accepted", set, ToString());
  flags.FallBackToEnvironment("FEATURE_GATES");
}

}  // namespace scrim::model
