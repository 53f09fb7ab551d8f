#include "sdk/own_server.h"

namespace scrim::sdk {

OwnServer::OwnServer(Env env, kube::Api& api, kube::Key key, Handler handler)
    : env_(env), api_(api), key_(std::move(key)), handler_(std::move(handler)) {
  ListAgain();
}

void OwnServer::ListAgain() {
  if (std::exchange(listing_, true)) return;
  const kube::Scope scope{model::kGameServers, key_.ns, {.fields = "metadata.name=" + key_.name}};
  watcher_.emplace(env_, api_, scope, static_cast<Observer&>(*this));
}

void OwnServer::LearnFromReply(const Json& object) {
  if (!kube::IsNewer(kube::VersionOf(object), version_)) return;
  ahead_ = true;
  Take(object);
}

void OwnServer::OnListEnd() {
  listing_ = false;
  const std::optional<Json> listed = std::exchange(listed_, std::nullopt);
  listed ? OnChanged(*listed) : handler_(std::nullopt);
}

void OwnServer::OnChanged(const Json& object) {
  if (ahead_ && kube::IsNewer(version_, kube::VersionOf(object))) return;
  ahead_ = false;
  if (kube::VersionOf(object) != version_) Take(object);
}

void OwnServer::OnDeleted(const Json& object) {
  version_ = kube::VersionOf(object);
  handler_(std::nullopt);
}

void OwnServer::Take(const Json& object) {
  auto server = Decode(object, model::ReadGameServer);
  if (!server) {
    return env_.log.Warn("version {} of GameServer {} is ignored: {}", kube::VersionOf(object),
                         key_.ToString(), server.error().message);
  }
  version_ = server->meta.resource_version;
  handler_(std::move(*server));
}

}  // namespace scrim::sdk
