#pragma once

#include "model/metadata_patch.h"
#include "model/priority.h"

namespace scrim::model {

inline const kube::Resource kFleets{"agones.dev", "v1", "fleets", "Fleet"};
inline const kube::Resource kGameServerSets{"agones.dev", "v1", "gameserversets", "GameServerSet"};

/// A number, or a percentage.
struct Share {
  std::int64_t value = 0;
  bool percent = false;

  std::int64_t RoundedUp(std::int64_t total) const {
    return percent ? (total * value + 99) / 100 : value;
  }
  std::int64_t RoundedDown(std::int64_t total) const {
    return percent ? total * value / 100 : value;
  }
};

/// From 1 up, or from 1% to 99%.
Share ReadShare(const Field& field, Share fallback);

/// One counter or list, summed over servers.
struct Sum {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
  std::int64_t allocated_count = 0;
  std::int64_t allocated_capacity = 0;

  bool operator==(const Sum&) const = default;
};

/// Why servers are missing.
struct Trouble {
  std::string reason;
  std::string message;

  bool operator==(const Trouble&) const = default;
};

/// The status of a Fleet or GameServerSet.
struct Headcount {
  int replicas = 0;  // All but those that are shut down or being deleted.
  int ready = 0;
  int reserved = 0;
  int allocated = 0;
  int shutdown = 0;  // A Fleet does not say.
  std::map<std::string, Sum> counters;
  std::map<std::string, Sum> lists;
  std::optional<Sum> players;
  std::optional<Trouble> trouble;

  bool operator==(const Headcount&) const = default;
};

/// What the spec of a Fleet passes on to its GameServerSet.
struct Blueprint {
  std::shared_ptr<const Json> server;  // The template, as it was written.
  std::uint64_t server_id = 0;         // The same for templates that mean the same.
  Counters counters;                   // Of that template.
  Lists lists;
  Scheduling scheduling = Scheduling::kPacked;
  Priorities priorities;
  MetadataPatch overflow;
};

struct GameServerSet {
  kube::Meta meta;
  std::optional<Time> created;
  std::optional<kube::Owner> fleet;
  std::string fleet_label;
  int replicas = 0;
  Blueprint blueprint;
  std::optional<Headcount> status;
};

struct Fleet {
  kube::Meta meta;
  int replicas = 0;
  Blueprint blueprint;
  bool recreates = false;  // Or it rolls.
  Share max_surge{25, true};
  Share max_unavailable{25, true};
  std::optional<Headcount> status;
};

GameServerSet ReadGameServerSet(const Field& object);
Fleet ReadFleet(const Field& object);

}  // namespace scrim::model
