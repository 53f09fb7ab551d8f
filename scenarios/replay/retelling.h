#pragma once

#include <set>
#include <string>

#include "scenarios/replay/history.h"

namespace scrim::scenarios {

/// Our controller names the servers of a Fleet as it likes. This label says which server of the
/// field one stands for.
inline constexpr const char* kStandsForLabel = "scrim.dev/stands-for";

/// A history on its way to being the steps of a scenario.
struct Retelling {
  Capture& capture;
  const Writers& writers;
  Time start;
  FieldState field;  // Just before the change at hand.
  Json steps = Json::array();
  std::set<kube::Key> doomed;  // Servers whose Pod a step has deleted.

  /// Adds a step that is only tried, as the field may have had what we have not.
  void Add(Time at, Json step);
  /// The audit log's word, or else that of the field's manager.
  Writer WriterOf(const FieldChange& change, const Strings& path) const;
};

/// `{ref: kind/name}`, with the namespace if it needs one.
Json RefTo(const kube::Resource& resource, const kube::Key& key);

/// As it is, less what only makes a file long.
Json ForRestoring(Json object);
/// As its user would have written it.
Json ForApplying(const kube::Resource& resource, const Json& object);

/// A change to a GameServer or to a game's Pod, as the outside event behind it.
void RetellServer(Retelling& retelling, const FieldChange& change);
void RetellGamePod(Retelling& retelling, const FieldChange& change);
/// A change to anything else.
void RetellObject(Retelling& retelling, const FieldChange& change);

}  // namespace scrim::scenarios
