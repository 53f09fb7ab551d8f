#include "scenarios/engine/invariants/fleet_books.h"

#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {

std::string SetUidOf(const Json& server) {
  return kube::ControllerOf(server, model::kGameServerSets).value_or(kube::Owner()).uid;
}

FleetBooks::Count& FleetBooks::Count::operator+=(const Count& other) {
  for (int Count::*field : {&Count::starting, &Count::ready, &Count::reserved, &Count::allocated,
                            &Count::broken, &Count::leaving})
    this->*field += other.*field;
  return *this;
}

void FleetBooks::Note(const fakes::Change& change) {
  if (change.Is(model::kGameServers)) {
    Tally(change.before, -1);
    Tally(change.after, 1);
  }
  if (!change.Is(model::kGameServerSets) || OnlyReports(change)) return;
  const std::string& uid = kube::UidOf(change.object());
  if (const auto old = sets_.extract(uid); old && old.mapped().fleet)
    sets_by_fleet_.Remove(old.mapped().fleet->uid, uid);
  auto set = Typed(change.after, model::ReadGameServerSet);
  if (!set || set->meta.deleting) return;
  set->status.reset();
  if (set->fleet) sets_by_fleet_.Add(set->fleet->uid, uid);
  sets_[uid] = std::move(*set);
}

void FleetBooks::Tally(const kube::ObjectPtr& server, int change) {
  const std::string uid = server != nullptr ? SetUidOf(*server) : "";
  if (uid.empty()) return;
  static const std::map<std::string, int Count::*> kFields{
      {"Ready", &Count::ready},         {"Reserved", &Count::reserved},
      {"Allocated", &Count::allocated}, {"Shutdown", &Count::leaving},
      {"Unhealthy", &Count::broken},    {"Error", &Count::broken}};
  const auto field = kFields.find(kube::IsDeleting(*server) ? "Shutdown" : StateOf(server));
  Count& count = counts_[uid];
  count.*(field == kFields.end() ? &Count::starting : field->second) += change;
  if (count.listed() + count.leaving == 0) counts_.erase(uid);
}

const model::GameServerSet* FleetBooks::Set(const std::string& uid) const {
  const auto found = sets_.find(uid);
  return found == sets_.end() ? nullptr : &found->second;
}

std::vector<const model::GameServerSet*> FleetBooks::SetsOf(const std::string& fleet_uid) const {
  std::vector<const model::GameServerSet*> sets;
  for (const std::string& uid : sets_by_fleet_.Find(fleet_uid)) sets.push_back(Set(uid));
  return sets;
}

FleetBooks::Count FleetBooks::OfSet(const std::string& uid) const {
  const auto found = counts_.find(uid);
  return found == counts_.end() ? Count() : found->second;
}

FleetBooks::Count FleetBooks::OfFleet(const std::string& uid) const {
  Count sum;
  for (const std::string& set : sets_by_fleet_.Find(uid)) sum += OfSet(set);
  return sum;
}

}  // namespace scrim::scenarios
