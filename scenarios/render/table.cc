#include <algorithm>
#include <array>

#include "scenarios/render/rendering.h"

namespace scrim::scenarios {
namespace {

using Row = std::array<std::string, 6>;

std::string OrDash(const std::string& text) { return text.empty() ? "-" : text; }

std::string ShowCallers(const gateway::Backend& backend) {
  if (!backend.callers) return "anyone";
  return backend.callers->empty() ? "nobody"
                                  : Join({backend.callers->begin(), backend.callers->end()}, ",");
}

void AddRows(const gateway::Backend& backend, const std::vector<gateway::Hosts>& hosts,
             std::vector<Row>& rows) {
  const std::string& protocol = gateway::kProtocolNames[static_cast<std::size_t>(backend.protocol)];
  const std::string callers = ShowCallers(backend);
  for (std::size_t i = 0; i < backend.ports.size(); ++i) {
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

std::string Align(const std::vector<Row>& rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += row[i] + std::string(widths[i] - row[i].size() + 2, ' ');
    text += row.back() + "\n";
  }
  return text;
}

}  // namespace

std::string AsTable(const Rendering& rendering) {
  std::vector<Row> rows{{"HOST", "PROTOCOL", "ENDPOINT", "REGION", "ZONE", "CALLERS"}};
  bool short_names = false;
  for (const auto& [key, plan] : rendering.plans) {
    if (!plan.backend) continue;
    AddRows(*plan.backend, plan.hosts, rows);
    short_names = short_names || plan.backend->names.size() > 1;
  }
  Strings notes = rendering.notes;
  if (short_names) {
    notes.insert(notes.begin(),
                 fmt::format("Services in {} also answer to <name>{}.", rendering.settings.Home(),
                             rendering.settings.master ? " and <name>.master.svc" : ""));
  }
  std::string text = rows.size() > 1 ? Align(rows) : "";
  if (!notes.empty()) text += (text.empty() ? "" : "\n") + Join(notes, "\n") + "\n";
  return text;
}

}  // namespace scrim::scenarios
