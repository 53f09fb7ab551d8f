#include "sdk/own_game_server_watcher.h"

#include "base/hash.h"

namespace scrim::sdk {
namespace {

/// How long the first list may take before the cache file is used.
constexpr Duration kFirstListTimeout = 1s;

std::string DumpWithoutTemplate(const Field& spec) {
  Json copy = spec.json();
  copy.erase("template");
  return Dump(copy);
}

}  // namespace

OwnGameServerWatcher::OwnGameServerWatcher(Env env, kube::Api& api, kube::Key key, Files& files,
                                           const std::string& folder, ChangeHandler handler)
    : env_(env),
      api_(api),
      key_(std::move(key)),
      files_(files),
      cache_path_(fmt::format("{}/scrim-server-{}.json", folder, Hex(Hash(key_.ToString())))),
      handler_(std::move(handler)),
      cache_fallback_(env.runtime.After(kFirstListTimeout, [this] { ReadCacheFile(); })) {
  ListAgain();
}

void OwnGameServerWatcher::ListAgain() {
  if (listing_) return;
  listing_ = true;
  const kube::Scope scope{model::kGameServers, key_.ns, {.fields = "metadata.name=" + key_.name}};
  watcher_.emplace(env_, api_, scope, static_cast<Observer&>(*this));
}

void OwnGameServerWatcher::UpdateFromReply(const Json& object) {
  if (!kube::IsNewer(kube::VersionOf(object), version_)) return;
  ahead_of_watch_ = true;
  AdoptVersion(object);
}

void OwnGameServerWatcher::OnListEnd() {
  listing_ = false;
  const std::optional<Json> listed = std::exchange(listed_, std::nullopt);
  if (!listed) return NotifyHandler(nullptr);
  OnChanged(*listed);
}

void OwnGameServerWatcher::OnChanged(const Json& object) {
  if (ahead_of_watch_ && kube::IsNewer(version_, kube::VersionOf(object))) return;
  ahead_of_watch_ = false;
  if (kube::VersionOf(object) != version_) AdoptVersion(object);
}

void OwnGameServerWatcher::OnDeleted(const Json& object) {
  version_ = kube::VersionOf(object);
  NotifyHandler(nullptr);
}

void OwnGameServerWatcher::AdoptVersion(const Json& object) {
  auto server = DecodeShared(object, model::ReadGameServer);
  if (!server) {
    return env_.log.Warn("version {} of GameServer {} is ignored: {}", kube::VersionOf(object),
                         key_.ToString(), server.error().message);
  }
  version_ = (*server)->meta.resource_version;
  WriteCacheFile(object);  // First: the handler drops this version's calls from the journal.
  NotifyHandler(std::move(*server));
}

void OwnGameServerWatcher::NotifyHandler(std::shared_ptr<const model::GameServer> server) {
  has_read_from_api_ = true;
  cache_fallback_ = {};
  if (!server) RemoveCacheFile();
  handler_(std::move(server));
}

// The game may be able to read the file, so it omits the Pod template, as the SDK does.
void OwnGameServerWatcher::WriteCacheFile(const Json& object) {
  Json metadata = object["metadata"];
  metadata.erase("managedFields");
  const std::string text = fmt::format(R"({{"metadata":{},"spec":{},"status":{}}})", Dump(metadata),
                                       *DecodeShared(object["spec"], DumpWithoutTemplate).value(),
                                       Dump(object["status"]));
  if (!files_.Write(cache_path_, text)) RemoveCacheFile();  // The journal logs the warning.
}

void OwnGameServerWatcher::ReadCacheFile() {
  const Result<std::string> text = files_.Read(cache_path_);
  if (!text) return;
  const Json json = ParseJson(*text).value_or(Json(*text));
  auto server = Decode(json, model::ReadGameServer);
  if (!server) return env_.log.Warn("{} is ignored: {}", cache_path_, server.error().message);
  server->meta.key = key_;
  env_.log.Warn("GameServer {} is not read yet, so calls are served from {}", key_.ToString(),
                cache_path_);
  handler_(std::make_shared<const model::GameServer>(std::move(*server)));
}

}  // namespace scrim::sdk
