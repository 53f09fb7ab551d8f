#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/duration.h"
#include "base/files.h"
#include "kube/resource.h"
#include "scenarios/replay/writers.h"

namespace scrim::scenarios {

/// What a replay has to own up to. Each remark stands once, with how often it applied.
struct Remarks {
  std::map<std::string, std::size_t> guessed;
  std::map<std::string, std::size_t> skipped;

  void Guess(const std::string& what) { ++guessed[what]; }
  void Skip(const std::string& what) { ++skipped[what]; }
};

/// One object at one moment, as some file shows it.
struct Sighting {
  enum class Type {
    kListed,  // It was there when a list was made.
    kAdded,
    kChanged,
    kPatched,  // Only the request is known.
    kDeleted,
  };

  Type type = Type::kListed;
  kube::Resource resource;
  Json object;  // If patched or deleted, perhaps no more than its name.
  Json patch;
  std::optional<Time> at;
  Writer writer = Writer::kUnknown;
  /// Its resourceVersion, or for want of one, the highest before it in its file.
  std::uint64_t order = 0;
  std::size_t file = 0;
};

/// All that some files hold of the kinds that bear on a replay, in the order of the files.
struct Capture {
  Strings sources;  // `dump.yaml (a dump)`
  std::vector<Sighting> sightings;
  std::set<std::string> kinds;  // Those that were looked at, even if none was there.
  std::optional<Time> start;    // Only a recording knows these two.
  std::optional<Time> end;
  Remarks remarks;

  bool Covers(const kube::Resource& resource) const { return kinds.contains(resource.kind); }
};

/// The kind that a replay takes, by an API version or group and a kind or plural; else null.
const kube::Resource* ReplayedKind(const std::string& group, const std::string& name);

/// Reads recordings, dumps, watch streams, audit logs and folders of them, told apart by content.
Result<Capture> ReadCapture(Files& files, const Strings& paths, const Writers& writers);

}  // namespace scrim::scenarios
