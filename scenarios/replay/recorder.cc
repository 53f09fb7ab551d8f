#include "scenarios/replay/recorder.h"

#include <openssl/hmac.h>

#include <array>
#include <map>
#include <set>

#include "base/flags.h"
#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/autoscaler.h"
#include "model/game_server.h"

namespace scrim::scenarios {

/// One scope. After a gap, it writes the difference between the new list and what it knew.
class Recorder::Track final : public kube::Watcher::Observer {
 public:
  Track(Recorder& owner, Env env, kube::Api& api, const kube::Scope& scope)
      : owner_(owner), resource_(scope.resource), watcher_(env, api, scope, *this) {}

  void OnListStart() override { listed_.clear(); }
  void OnListed(const Json& object) override { listed_[kube::KeyOf(object)] = object; }

  void OnListEnd() override {
    if (synced_) owner_.Note("RELISTED", "resourceKind", resource_.kind);
    for (const auto& [key, version] : std::map(known_)) {
      if (listed_.contains(key) && kube::UidOf(listed_[key]) == version.uid) continue;
      Json lost = kube::NewObject(resource_, key);
      lost["metadata"]["uid"] = version.uid;
      OnDeleted(lost);
    }
    for (const auto& [key, object] : std::exchange(listed_, {})) OnChanged(object);
    if (std::exchange(synced_, true)) return;
    owner_.Note("SYNCED", "resourceKind", resource_.kind);
    if (--owner_.unsynced_ == 0) owner_.synced_.Emit();
  }

  void OnChanged(const Json& object) override {
    const auto [known, is_new] = known_.try_emplace(kube::KeyOf(object));
    if (!is_new && known->second.number == kube::VersionOf(object)) return;
    known->second = {kube::UidOf(object), kube::VersionOf(object)};
    const char* change = is_new ? "ADDED" : "MODIFIED";
    Note(synced_ ? change : "LISTED", object);
  }

  void OnDeleted(const Json& object) override {
    known_.erase(kube::KeyOf(object));
    Note("DELETED", object);
  }

 private:
  struct Version {
    std::string uid;
    std::string number;
  };

  void Note(const char* type, Json object) {
    // The items of a built-in list do not say what they are.
    object["apiVersion"] = resource_.ApiVersion();
    object["kind"] = resource_.kind;
    if (owner_.stand_in_)
      object = Redaction(Redaction::Subject::kObject).Apply(std::move(object), owner_.stand_in_);
    ++(synced_ ? owner_.changes_ : owner_.objects_);
    owner_.Note(type, "object", object);
  }

  Recorder& owner_;
  kube::Resource resource_;
  std::map<kube::Key, Version> known_;
  std::map<kube::Key, Json> listed_;
  bool synced_ = false;
  kube::Watcher watcher_;
};

StandIn KeyedHashes(std::string key) {
  return [key = std::move(key)](const std::string& value) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
         reinterpret_cast<const unsigned char*>(value.data()), value.size(), digest.data(),
         nullptr);
    return fmt::format("redacted-{:02x}", fmt::join(digest.begin(), digest.begin() + 12, ""));
  };
}

std::vector<kube::Scope> ScopesToRecord(const Strings& namespaces) {
  std::vector<kube::Scope> scopes{{kube::kNodes}};
  for (const std::string& ns : namespaces.empty()
                                   ? std::set<std::string>{""}
                                   : std::set(namespaces.begin(), namespaces.end())) {
    for (const kube::Resource* resource :
         {&kube::kServices, &kube::kEndpointSlices, &kube::kQuotas, &model::kFleets,
          &model::kGameServerSets, &model::kAutoscalers, &model::kGameServers})
      scopes.push_back({*resource, ns});
    scopes.push_back(
        {kube::kPods, ns, {fmt::format("{}={}", model::kRoleLabel, model::kGameServerRole)}});
  }
  return scopes;
}

Recorder::Recorder(Env env, kube::Api& api, const std::vector<kube::Scope>& scopes,
                   StandIn stand_in, Write write)
    : clock_(env.runtime),
      stand_in_(std::move(stand_in)),
      write_(std::move(write)),
      unsynced_(scopes.size()) {
  write_(fmt::format(R"({{"{}":{},"started":"{}","scrim":"{}","redacted":{}}})", kRecordingKey,
                     kRecordingVersion, FormatMicroTime(clock_.Now()), Version(),
                     stand_in_ != nullptr));
  for (const kube::Scope& scope : scopes)
    tracks_.push_back(std::make_unique<Track>(*this, env, api, scope));
}

Recorder::~Recorder() = default;

void Recorder::Finish() {
  tracks_.clear();
  Note("END", "changes", changes_);
}

void Recorder::Note(const char* type, const char* key, const Json& value) {
  write_(fmt::format(R"({{"at":"{}","type":"{}","{}":{}}})", FormatMicroTime(clock_.Now()), type,
                     key, Dump(value)));
}

}  // namespace scrim::scenarios
