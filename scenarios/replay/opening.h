#pragma once

#include "scenarios/replay/history.h"

namespace scrim::scenarios {

// What a replay starts from, where the capture does not spell it out.

/// Whether our own cluster needs this object. Of Deployments, Pods and endpoints it takes the kind
/// that is nearest to the gateway, since the others would make a second set of those.
bool IsNeeded(const Capture& capture, const kube::Resource& resource, const Json& object);

/// Adds the GameServerSets that stood between the history's first Fleets and servers.
void GuessSets(History& history, Capture& capture);

/// A scenario's `games`: how long each image took to call Ready.
Json GuessGames(const History& history, Remarks& remarks);

/// The flags under which the gateway sees all of the capture, after those of `given`.
Strings GuessFlags(const History& history, const Capture& capture, Strings given);

}  // namespace scrim::scenarios
