#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/env.h"
#include "base/signal.h"
#include "kube/watcher.h"
#include "scenarios/engine/redaction.h"

namespace scrim::scenarios {

/// The first line of a recording has its format's version under this key.
inline constexpr const char* kRecordingKey = "scrimRecording";
inline constexpr int kRecordingVersion = 1;

/// What a replay can use, in these namespaces or else in all. No Secret is among it.
std::vector<kube::Scope> ScopesToRecord(const Strings& namespaces);

/// Stand-ins that take no memory, however long a recording runs. Without the key, no value can be
/// guessed from its hash.
StandIn KeyedHashes(std::string key);

/// Lists and watches, and writes down what it sees and when. docs/replay.md has the format.
class Recorder : Pinned {
 public:
  /// Takes a line, without its end.
  using Write = std::function<void(const std::string& line)>;

  /// With no `stand_in`, objects are written whole.
  Recorder(Env env, kube::Api& api, const std::vector<kube::Scope>& scopes, StandIn stand_in,
           Write write);
  ~Recorder();

  /// Writes the last line.
  void Finish();

  /// Runs once, when everything has been listed.
  Handle OnSync(Task task) { return synced_.Subscribe(std::move(task)); }
  std::size_t objects() const { return objects_; }
  std::size_t changes() const { return changes_; }

 private:
  class Track;

  void Note(const char* type, const char* key, const Json& value);

  Runtime& clock_;
  StandIn stand_in_;
  Write write_;
  std::size_t unsynced_;
  Signal<> synced_;
  std::size_t objects_ = 0;
  std::size_t changes_ = 0;
  std::vector<std::unique_ptr<Track>> tracks_;
};

}  // namespace scrim::scenarios
