#pragma once

#include <functional>
#include <optional>

#include "kube/watcher.h"
#include "model/game_server.h"

namespace scrim::sdk {

/// Follows one GameServer by name. It also learns from the replies to writes, which may overtake
/// the watch, and never goes back to an older version.
class OwnServer final : kube::Watcher::Observer, Pinned {
 public:
  /// Gets each new version, or nothing when there is no such object.
  using Handler = std::function<void(std::optional<model::GameServer>)>;

  OwnServer(Env env, kube::Api& api, kube::Key key, Handler handler);

  void LearnFromReply(const Json& object);

  /// For a watch that has fallen silent. It does nothing while a list is under way.
  void ListAgain();

 private:
  void OnListStart() override { listed_.reset(); }
  void OnListed(const Json& object) override { listed_ = object; }
  void OnListEnd() override;
  void OnChanged(const Json& object) override;
  void OnDeleted(const Json& object) override;
  void Take(const Json& object);

  Env env_;
  kube::Api& api_;
  kube::Key key_;
  Handler handler_;
  std::optional<Json> listed_;
  bool listing_ = false;
  std::string version_;
  bool ahead_ = false;  // Whether version_ came in a reply, and not yet in the watch.
  std::optional<kube::Watcher> watcher_;
};

}  // namespace scrim::sdk
