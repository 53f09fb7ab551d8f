#include "sdk/chronicle.h"

namespace scrim::sdk {

void Chronicle::NoteState(const model::GameServer& server, const Wish& wish) {
  kube::Notice notice = kube::Notice::Normal(NameOf(wish.state), "The game asked for this state");
  if (wish.span > 0s) notice.message += ", for " + FormatDuration(wish.span);
  if (wish.state == model::State::kUnhealthy)
    notice = {notice.reason, "The game has missed its health pings"};
  events_.Post(model::kGameServers, server.meta, notice);
}

void Chronicle::NoteEdits(const model::GameServer& server, const Edits& edits) {
  for (const auto& [name, counter] : server.status.counters) {
    if (!edits.counters.contains(name)) continue;
    Rationed(server, "UpdateCounter",
             fmt::format("Counter {} is at {} of {}", name, counter.count, counter.capacity));
  }
  for (const auto& [name, list] : server.status.lists) {
    if (!edits.lists.contains(name)) continue;
    Rationed(server, "UpdateList",
             fmt::format("List {} holds {} of {}", name, list.values.size(), list.capacity));
  }
}

void Chronicle::Rationed(const model::GameServer& server, std::string reason, std::string message) {
  const Time spent_until = std::max(spent_until_, runtime_.Now()) + kRefill;
  if (spent_until > runtime_.Now() + kRefill * kBurst) return;
  spent_until_ = spent_until;
  events_.Post(model::kGameServers, server.meta,
               kube::Notice::Normal(std::move(reason), std::move(message)));
}

}  // namespace scrim::sdk
