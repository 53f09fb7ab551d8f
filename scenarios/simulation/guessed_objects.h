#pragma once

#include <vector>

#include "fakes/kube/object_store.h"
#include "gameserver/settings.h"

namespace scrim::scenarios {

/// The Node and the Pod that a restored GameServer must have had, if they are not in the store.
std::vector<Json> GuessMissingNodeAndPod(const Json& object, const fakes::ObjectStore& store,
                                         const gameserver::GameServerSettings& settings);

/// Stand-ins for the Secrets, ConfigMaps, accounts and classes that the Pods of these objects need.
/// A dump or recording has none of them, though its cluster had.
std::vector<Json> GuessReferencedObjects(const std::vector<Json>& objects,
                                         const std::string& sidecar_account);

/// One of those, for the list of guesses.
std::string DescribeReferencedObject(const Json& guess);

}  // namespace scrim::scenarios
