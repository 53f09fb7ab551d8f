#include "base/table.h"

#include <algorithm>

#include "scenarios/render/rendering.h"

namespace scrim::scenarios {
namespace {

using TableRow = Strings;

std::string OrDash(const std::string& text) { return text.empty() ? "-" : text; }

std::string FormatCallers(const gateway::Backend& backend) {
  if (!backend.callers) return "anyone";
  return backend.callers->empty() ? "nobody"
                                  : Join({backend.callers->begin(), backend.callers->end()}, ",");
}

void AddRows(const gateway::Backend& backend, const std::vector<gateway::Hosts>& hosts,
             std::vector<TableRow>& rows) {
  const std::string callers = FormatCallers(backend);
  for (std::size_t i = 0; i < backend.ports.size(); ++i) {
    const std::string& protocol =
        gateway::kProtocolNames[static_cast<std::size_t>(backend.ports[i].protocol)];
    const int port = backend.ports[i].number;
    const std::string name =
        port == 0 ? backend.names[0] : fmt::format("{}:{}", backend.names[0], port);
    if (hosts[i].empty()) rows.push_back({name, protocol, "no ready host", "-", "-", callers});
    for (const gateway::Host& host : hosts[i]) {
      rows.push_back({name, protocol, host.address.ToString(), OrDash(host.locality.region),
                      OrDash(host.locality.zone), callers});
    }
  }
}

}  // namespace

std::string FormatAsTable(const GatewayRendering& rendering) {
  std::vector<TableRow> rows{{"HOST", "PROTOCOL", "ENDPOINT", "REGION", "ZONE", "CALLERS"}};
  bool short_names = false;
  for (const auto& [key, plan] : rendering.plans) {
    if (!plan.backend) continue;
    AddRows(*plan.backend, plan.hosts, rows);
    short_names = short_names || std::ranges::count(plan.backend->names, key.name) > 0;
  }
  Strings notes = rendering.notes;
  if (short_names) {
    notes.insert(
        notes.begin(),
        fmt::format("Services in {} also answer to <name>{}.", rendering.settings.HomeNamespace(),
                    rendering.settings.master ? " and <name>.master.svc" : ""));
  }
  std::string text = rows.size() > 1 ? FormatTable(rows) : "";
  if (!notes.empty()) text += (text.empty() ? "" : "\n") + Join(notes, "\n") + "\n";
  return text;
}

bool IsTableOutput(std::string_view text) {
  // Without a host, it has only notes.
  const auto starts_with = [text](const char* start) { return text.starts_with(start); };
  return std::ranges::any_of(std::array{"HOST ", "service ", "namespace ", "the input holds"},
                             starts_with);
}

}  // namespace scrim::scenarios
