#pragma once

#include <set>
#include <string>

#include "scenarios/replay/history.h"

namespace scrim::scenarios {

/// The replayed controller gives the servers of a Fleet new names. This label holds the name of the
/// captured server that a replayed server represents.
inline constexpr const char* kCapturedNameLabel = "scrim.dev/stands-for";

/// The state of converting a captured history into the steps of a scenario.
struct StepBuilder {
  Capture& capture;
  const WriterClassifier& classifier;
  Time start;
  CapturedState state;  // Just before the change that is being converted.
  Json steps = Json::array();
  std::set<kube::Key> servers_with_deleted_pod;

  /// Adds a step marked `try`, since the replay may lack an object that the captured cluster had.
  void Add(Time at, Json step);
  /// For an object or a merge patch from a newer cluster. It reports what it drops as skipped.
  Json WithoutUnknownFields(const kube::Resource& resource, Json object);
  /// The writer that the audit log names, or else the field manager of `path`.
  WriterRole WriterOf(const CapturedChange& change, const Strings& path) const;
};

/// `{ref: kind/name}`, with the namespace if it needs one.
Json RefTo(const kube::Resource& resource, const kube::Key& key);

/// The object without the fields that only make a file long, such as managedFields.
Json ManifestForRestore(Json object);
/// The object as its user would have written it: name, labels, annotations and spec.
Json ManifestForApply(const kube::Resource& resource, const Json& object);

/// Add the steps for the external event that caused a change to a GameServer or to a game's Pod.
void AddServerSteps(StepBuilder& builder, const CapturedChange& change);
void AddGamePodSteps(StepBuilder& builder, const CapturedChange& change);
/// Adds the steps for a change to any other object.
void AddObjectSteps(StepBuilder& builder, const CapturedChange& change);

}  // namespace scrim::scenarios
