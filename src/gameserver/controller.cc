#include "gameserver/controller.h"

namespace scrim::gameserver {

Controller::Controller(Env env, kube::Api& api, SharedInformers& informers,
                       kube::LeaderElection& election, const GameServerSettings& settings,
                       const CloudProduct& product)
    : servers_(informers.servers()),
      nodes_(informers.nodes()),
      election_(election),
      pods_(env, api,
            {{kube::kPods, "", {fmt::format("{}={}", model::kRoleLabel, model::kGameServerRole)}}},
            model::ReadGamePod),
      ports_(product.NewPortAllocator(settings.port_ranges)),
      metrics_(env),
      node_metrics_(env, servers_, nodes_),
      queue_(env, "gameserver", std::bind_front(&Controller::Reconcile, this)),
      reconciler_({env, api, servers_, pods_, nodes_, *ports_, queue_, settings, product}) {
  for (const auto& [key, server] : servers_.objects()) OnServer(nullptr, &server);
  subscriptions_.push_back(servers_.OnChange(std::bind_front(&Controller::OnServer, this)));
  subscriptions_.push_back(pods_.OnChange(std::bind_front(&Controller::OnPod, this)));
  subscriptions_.push_back(nodes_.OnChange(std::bind_front(&Controller::OnNode, this)));
  subscriptions_.push_back(servers_.OnSync([this] { UpdateActive(); }));
  subscriptions_.push_back(pods_.OnSync([this] { UpdateActive(); }));
  subscriptions_.push_back(nodes_.OnSync([this] { UpdateActive(); }));
  subscriptions_.push_back(election_.OnChange([this] { UpdateActive(); }));
}

// A server that has just got its ports gets its Pod in the same job. After a wait at the back of a
// long queue, the reconciler would have to read the server again.
Future<Result<void>> Controller::Reconcile(const kube::Key& key) {
  if (!active_) return {};
  const auto is_in = [this, key](model::GameServerState state) {
    const model::GameServer* server = servers_.Find(key);
    return server != nullptr && server->status.state == state;
  };
  if (!is_in(model::GameServerState::kPortAllocation)) return reconciler_.Reconcile(key);
  return reconciler_.Reconcile(key).Then<Result<void>>(
      [this, key, is_in](const Result<void>& result) -> Future<Result<void>> {
        return result && is_in(model::GameServerState::kCreating) ? Reconcile(key) : result;
      });
}

void Controller::OnServer(const model::GameServer* before, const model::GameServer* after) {
  metrics_.OnServerChange(before, after);
  if (before != nullptr && (after == nullptr || after->meta.uid != before->meta.uid)) {
    ports_->Release(before->meta.uid);
    reconciler_.Forget(before->meta.uid);
  }
  if (after == nullptr) return;
  // In PortAllocation, the server's assigned ports may be in a write that is still in flight.
  if (after->status.state != model::GameServerState::kPortAllocation || after->meta.deleting)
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

void Controller::UpdateActive() {
  const bool active = synced() && election_.leading();
  if (active == active_) return;
  active_ = active;
  metrics_.SetReporting(active);
  node_metrics_.SetReporting(active);
  for (const auto& [key, server] : servers_.objects()) Enqueue(key);
}

}  // namespace scrim::gameserver
