#include "scenarios/simulation/invariants/game_server_set_tracker.h"

#include "scenarios/simulation/invariants/game_server_queries.h"

namespace scrim::scenarios {

std::string SetUidOf(const Json& server) {
  return DecodeOrDefault(server, model::ReadGameServer).set_uid;
}

GameServerSetTracker::ServerCounts& GameServerSetTracker::ServerCounts::operator+=(
    const ServerCounts& other) {
  for (int ServerCounts::*field :
       {&ServerCounts::starting, &ServerCounts::ready, &ServerCounts::reserved,
        &ServerCounts::allocated, &ServerCounts::failed, &ServerCounts::terminating})
    this->*field += other.*field;
  return *this;
}

void GameServerSetTracker::ApplyChange(const fakes::StoreChange& change) {
  if (change.Is(model::kGameServers)) {
    if (change.Keeps({"status", "state"}) && change.Keeps({"metadata", "ownerReferences"}) &&
        change.Keeps({"metadata", "deletionTimestamp"}))
      return;
    AdjustCounts(change.before, -1);
    AdjustCounts(change.after, 1);
  }
  if (!change.Is(model::kGameServerSets) || ChangesOnlyStatus(change)) return;
  const std::string& uid = kube::UidOf(change.object());
  const auto old = sets_.extract(uid);
  if (old && old.mapped().fleet) sets_by_fleet_.Remove(old.mapped().fleet->uid, uid);
  auto set = TryDecode(change.after, model::ReadGameServerSet);
  if (!set || set->meta.deleting) return;
  if (set->fleet) sets_by_fleet_.Add(set->fleet->uid, uid);
  sets_[uid] = *set;
  sets_[uid].status.reset();
}

void GameServerSetTracker::AdjustCounts(const Json& server, int delta) {
  const std::string uid = server != nullptr ? SetUidOf(server) : "";
  if (uid.empty()) return;
  static const std::map<std::string, int ServerCounts::*> kFields{
      {"Ready", &ServerCounts::ready},         {"Reserved", &ServerCounts::reserved},
      {"Allocated", &ServerCounts::allocated}, {"Shutdown", &ServerCounts::terminating},
      {"Unhealthy", &ServerCounts::failed},    {"Error", &ServerCounts::failed}};
  const auto field = kFields.find(kube::IsDeleting(server) ? "Shutdown" : StateOf(server));
  ServerCounts& counts = counts_[uid];
  int& servers_in_state = field == kFields.end() ? counts.starting : counts.*field->second;
  servers_in_state += delta;
  if (counts.status_replicas() + counts.terminating == 0) counts_.erase(uid);
}

const model::GameServerSet* GameServerSetTracker::FindSet(const std::string& uid) const {
  const auto found = sets_.find(uid);
  return found == sets_.end() ? nullptr : &found->second;
}

std::vector<const model::GameServerSet*> GameServerSetTracker::SetsOfFleet(
    const std::string& fleet_uid) const {
  std::vector<const model::GameServerSet*> sets;
  for (const std::string& uid : sets_by_fleet_.Find(fleet_uid)) sets.push_back(FindSet(uid));
  return sets;
}

GameServerSetTracker::ServerCounts GameServerSetTracker::CountsOfSet(const std::string& uid) const {
  const auto found = counts_.find(uid);
  return found == counts_.end() ? ServerCounts() : found->second;
}

GameServerSetTracker::ServerCounts GameServerSetTracker::CountsOfFleet(
    const std::string& uid) const {
  ServerCounts sum;
  for (const std::string& set : sets_by_fleet_.Find(uid)) sum += CountsOfSet(set);
  return sum;
}

}  // namespace scrim::scenarios
