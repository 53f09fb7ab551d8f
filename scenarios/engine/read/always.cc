#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {

std::vector<UserInvariant> ReadUserInvariants(const Field& list, const StepReadContext& context) {
  const Strings verbs{"expect", "request", "xds"};
  std::vector<UserInvariant> invariants;
  for (const Field& entry : list.Items()) {
    entry.AllowOnly({"name", "from", "expect", "request", "xds"});
    const std::string name = entry.Required("name").String();
    if (name.empty()) entry["name"].Invalid("is empty");
    if (std::ranges::count(invariants, name, &UserInvariant::name) > 0)
      entry["name"].Invalid("is listed twice");
    const std::string verb = RequireOneKeyOf(entry, verbs);
    for (const char* key : {"within", "throughout", "background"}) {
      if (entry.Required(verb)[key].present())
        entry[verb][key].Invalid("has no meaning in always; from says when the check starts");
    }
    Step check{.verb = verb, .action = ReadCheck(entry, verb, context)};
    if (auto* request = std::get_if<RequestStep>(&check.action)) request->allows_lag = true;
    invariants.push_back({name, entry["from"].AsDuration(), std::move(check)});
  }
  return invariants;
}

}  // namespace scrim::scenarios
