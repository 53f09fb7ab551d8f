#include "gameserver/controller.h"

namespace scrim::gameserver {

Controller::Controller(Env env, kube::Api& api, Caches& caches, kube::LeaderElection& election,
                       const Settings& settings, const CloudProduct& product)
    : servers_(caches.servers()),
      nodes_(caches.nodes()),
      election_(election),
      pods_(env, api,
            {{kube::kPods, "", {fmt::format("{}={}", model::kRoleLabel, model::kGameServerRole)}}},
            model::ReadGamePod),
      ports_(product.NewPortAllocator(settings.port_ranges)),
      census_(env),
      queue_(env, "gameserver",
             [this](const kube::Key& key, kube::WorkQueue::Done done) {
               if (active_) return reconciler_.Step(key, std::move(done));
               done({});
               return Handle();
             }),
      reconciler_({env, api, servers_, pods_, nodes_, *ports_, queue_, settings, product}) {
  for (const auto& [key, server] : servers_.objects()) OnServer(nullptr, &server);
  subscriptions_.push_back(servers_.OnChange(std::bind_front(&Controller::OnServer, this)));
  subscriptions_.push_back(pods_.OnChange(std::bind_front(&Controller::OnPod, this)));
  subscriptions_.push_back(nodes_.OnChange(std::bind_front(&Controller::OnNode, this)));
  subscriptions_.push_back(servers_.OnSync([this] { Review(); }));
  subscriptions_.push_back(pods_.OnSync([this] { Review(); }));
  subscriptions_.push_back(nodes_.OnSync([this] { Review(); }));
  subscriptions_.push_back(election_.OnChange([this] { Review(); }));
}

void Controller::OnServer(const model::GameServer* before, const model::GameServer* after) {
  census_.Note(before, after);
  if (before != nullptr && (after == nullptr || after->meta.uid != before->meta.uid)) {
    ports_->Release(before->meta.uid);
    reconciler_.Forget(before->meta.uid);
  }
  if (after == nullptr) return;
  // Until then, the ports that it was given may be in a write that is under way.
  if (after->status.state != model::State::kPortAllocation || after->meta.deleting)
    ports_->Hold(*after);
  Enqueue(after->meta.key);
}

void Controller::OnPod(const model::GamePod* before, const model::GamePod* after) {
  if (before != nullptr) pods_by_node_.Remove(before->node, before->meta.key);
  if (after != nullptr) pods_by_node_.Add(after->node, after->meta.key);
  Enqueue((after != nullptr ? after : before)->meta.key);
}

void Controller::OnNode(const model::Node* before, const model::Node* after) {
  if (after == nullptr) return;
  if (before != nullptr && before->addresses == after->addresses && before->labels == after->labels)
    return;
  for (const kube::Key& key : pods_by_node_.Find(after->meta.key.name)) Enqueue(key);
}

void Controller::Enqueue(const kube::Key& key) {
  if (active_) queue_.Add(key);
}

void Controller::Review() {
  const bool active = synced() && election_.leading();
  if (std::exchange(active_, active) == active) return;
  census_.SetReporting(active);
  for (const auto& [key, server] : servers_.objects()) Enqueue(key);
}

}  // namespace scrim::gameserver
