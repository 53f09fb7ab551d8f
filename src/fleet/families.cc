#include "fleet/families.h"

namespace scrim::fleet {
namespace {

Root RootOf(const model::GameServerSet& set) {
  return set.fleet ? Root{true, {set.meta.key.ns, set.fleet->name}} : Root{false, set.meta.key};
}

template <typename T>
std::optional<std::string> Teach(kube::Informer<T>& cache, const Json& object) {
  cache.Learn(object);
  const T* cached = cache.Find(kube::KeyOf(object));
  if (cached != nullptr && cached->meta.uid == kube::UidOf(object)) return std::nullopt;
  return kube::VersionOf(object);
}

}  // namespace

Families::Families(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
                   kube::Informer<model::Node>& nodes)
    : runtime_(env.runtime),
      fleets_(env, api, {{model::kFleets}}, model::ReadFleet),
      sets_(env, api, {{model::kGameServerSets}}, model::ReadGameServerSet),
      servers_(servers),
      nodes_(nodes),
      down_nodes_(env.runtime, nodes, [this] {
        for (const Root& root : Roots()) changed_.Emit(root);
      }) {
  for (const auto& [key, server] : servers.objects()) File(server, 1);
  subscriptions_.push_back(
      fleets_.OnChange([this](const model::Fleet* before, const model::Fleet* after) {
        changed_.Emit({true, (after != nullptr ? after : before)->meta.key});
      }));
  subscriptions_.push_back(sets_.OnChange(std::bind_front(&Families::OnSet, this)));
  subscriptions_.push_back(servers_.OnChange(std::bind_front(&Families::OnServer, this)));
  const Task announce = [this] { synced_.Emit(); };
  subscriptions_.push_back(fleets_.OnSync(announce));
  subscriptions_.push_back(sets_.OnSync(announce));
  subscriptions_.push_back(servers_.OnSync(announce));
  subscriptions_.push_back(nodes.OnSync(announce));
}

void Families::OnSet(const model::GameServerSet* before, const model::GameServerSet* after) {
  if (before != nullptr) {
    if (before->fleet) sets_by_fleet_.Remove(before->fleet->uid, before->meta.key);
    if (after == nullptr || after->meta.uid != before->meta.uid) setbacks_.erase(before->meta.uid);
    roots_by_set_.erase(before->meta.uid);
    changed_.Emit(RootOf(*before));
  }
  if (after == nullptr) return;
  if (after->fleet) sets_by_fleet_.Add(after->fleet->uid, after->meta.key);
  changed_.Emit(roots_by_set_[after->meta.uid] = RootOf(*after));
}

void Families::OnServer(const model::GameServer* before, const model::GameServer* after) {
  if (before != nullptr) File(*before, -1);
  if (after != nullptr) File(*after, 1);
  if (before != nullptr && after != nullptr && before->meta.uid == after->meta.uid &&
      roots_by_set_.contains(after->set_uid))
    setbacks_[after->set_uid].Note(*before, *after, runtime_.Now());
}

void Families::File(const model::GameServer& server, int change) {
  const model::State state = server.status.state;
  if (!server.meta.deleting &&
      (state == model::State::kReady || state == model::State::kAllocated)) {
    loads_[server.status.node] += change;
    if (loads_[server.status.node] == 0) loads_.erase(server.status.node);
  }
  if (server.set_uid.empty()) return;
  auto& siblings = servers_by_set_[server.set_uid];
  siblings[server.meta.key.name] = &server;
  if (change < 0) siblings.erase(server.meta.key.name);
  if (siblings.empty()) servers_by_set_.erase(server.set_uid);
  if (const auto root = roots_by_set_.find(server.set_uid); root != roots_by_set_.end())
    changed_.Emit(root->second);
}

std::vector<Root> Families::Roots() const {
  std::vector<Root> roots;
  for (const auto& [key, fleet] : fleets_.objects()) roots.push_back({true, key});
  for (const auto& [key, set] : sets_.objects()) {
    if (!set.fleet) roots.push_back({false, key});
  }
  return roots;
}

std::optional<Family> Families::Find(const Root& root) {
  Family family{.loads = &loads_, .now = runtime_.Now()};
  if (!root.is_fleet) {
    const model::GameServerSet* set = sets_.Find(root.key);
    if (set == nullptr || set->meta.deleting || set->fleet) return std::nullopt;
    family.members.push_back(MemberOf(*set));
    return family;
  }
  family.fleet = fleets_.Find(root.key);
  if (family.fleet == nullptr || family.fleet->meta.deleting) return std::nullopt;
  for (const kube::Key& key : sets_by_fleet_.Find(family.fleet->meta.uid)) {
    const model::GameServerSet& set = *sets_.Find(key);
    if (!set.meta.deleting && key.ns == root.key.ns) family.members.push_back(MemberOf(set));
  }
  return family;
}

Member Families::MemberOf(const model::GameServerSet& set) {
  Member member{.set = &set, .down_nodes = down_nodes_.times()};
  if (const auto servers = servers_by_set_.find(set.meta.uid); servers != servers_by_set_.end()) {
    for (const auto& [name, server] : servers->second) member.servers.push_back(server);
  }
  setbacks_[set.meta.uid].Describe(runtime_.Now(), member);
  return member;
}

int Families::UpToDate(const model::Fleet& fleet) const {
  int count = 0;
  for (const kube::Key& key : sets_by_fleet_.Find(fleet.meta.uid)) {
    const model::GameServerSet& set = *sets_.Find(key);
    if (set.status && set.blueprint.server_id == fleet.blueprint.server_id)
      count += set.status->replicas;
  }
  return count;
}

void Families::Recover(const model::GameServerSet& set) { setbacks_[set.meta.uid].Recover(); }

std::optional<std::string> Families::Learn(const kube::Resource& resource, const Json& object) {
  if (resource.Is(model::kFleets)) return Teach(fleets_, object);
  return resource.Is(model::kGameServerSets) ? Teach(sets_, object) : Teach(servers_, object);
}

bool Families::HasSeen(const kube::Resource& resource, const std::string& version) const {
  if (resource.Is(model::kFleets)) return fleets_.HasSeen(version);
  return resource.Is(model::kGameServerSets) ? sets_.HasSeen(version) : servers_.HasSeen(version);
}

}  // namespace scrim::fleet
