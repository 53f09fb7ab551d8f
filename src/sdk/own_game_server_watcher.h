#pragma once

#include <functional>
#include <optional>

#include "base/files.h"
#include "kube/watcher.h"
#include "model/game_server.h"

namespace scrim::sdk {

/// Watches one GameServer by name. It also takes versions from the replies to writes, which may
/// arrive before the watch event, and never reports an older version. It caches the object in a
/// file, and uses the file of an earlier process until the API answers.
class OwnGameServerWatcher final : kube::Watcher::Observer, NonCopyable {
 public:
  /// Gets each new version, or null when there is no such object.
  using ChangeHandler = std::function<void(std::shared_ptr<const model::GameServer>)>;

  OwnGameServerWatcher(Env env, kube::Api& api, kube::Key key, Files& files,
                       const std::string& folder, ChangeHandler handler);

  void UpdateFromReply(const Json& object);

  /// Restarts a watch that may have stalled. Does nothing while a list is in progress.
  void ListAgain();

  /// The game may be able to forge the cache file, so no patch is sent until this is true.
  bool has_read_from_api() const { return has_read_from_api_; }

  /// Call it when the server has ended.
  void RemoveCacheFile() { files_.Remove(cache_path_); }

 private:
  void OnListStart() override { listed_.reset(); }
  void OnListed(const Json& object) override { listed_ = object; }
  void OnListEnd() override;
  void OnChanged(const Json& object) override;
  void OnDeleted(const Json& object) override;
  void AdoptVersion(const Json& object);
  void NotifyHandler(std::shared_ptr<const model::GameServer> server);
  void WriteCacheFile(const Json& object);
  void ReadCacheFile();

  Env env_;
  kube::Api& api_;
  kube::Key key_;
  Files& files_;
  std::string cache_path_;
  ChangeHandler handler_;
  bool has_read_from_api_ = false;
  Timer cache_fallback_;
  std::optional<Json> listed_;
  bool listing_ = false;
  std::string version_;
  bool ahead_of_watch_ = false;  // Whether version_ came in a reply, and not yet in the watch.
  std::optional<kube::Watcher> watcher_;
};

}  // namespace scrim::sdk
