#include <algorithm>

#include "model/game_server.h"
#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {
namespace {

std::vector<Field> OneOrMore(const Field& field) {
  if (field.json().is_array() && field.json().empty()) field.Invalid("is empty");
  return field.json().is_array() ? field.Items() : std::vector{field};
}

Pick ReadPick(const Field& body) {
  body.AllowOnly({"selector", "state", "namespace", "as", "within"});
  Pick pick{.ns = ReadNamespace(body["namespace"], "default"),
            .within = body["within"].Span(Timing().span)};
  if (body["as"].present()) pick.as = ReadVariable(body["as"]);
  for (const Field& selector : OneOrMore(body["selector"]))
    pick.selectors.push_back(ReadSelectorText(selector));
  if (!body["state"].present()) return pick;

  Strings names;
  for (int state = 1; state <= static_cast<int>(model::State::kError); ++state)
    names.push_back(NameOf(static_cast<model::State>(state)));
  for (const Field& state : OneOrMore(body["state"]))
    pick.states.push_back(names[state.Choice<std::size_t>(names)]);
  return pick;
}

}  // namespace

StepOptions ReadStepOptions(const Field& step) {
  StepOptions options{.tried = step["try"].Bool()};
  if (step["at"].present()) options.at = step["at"].Span();
  if (step.json().contains("pick")) options.pick = ReadPick(step.Required("pick"));
  return options;
}

}  // namespace scrim::scenarios
