#pragma once

#include <optional>
#include <variant>

#include "gameserver/cloud_product.h"
#include "kube/event.h"
#include "model/node.h"

namespace scrim::gameserver {

/// How long a node may lack a server's published address before the server becomes Unhealthy.
inline constexpr Duration kAddressLossTimeout = 2min;

/// What is known of one server. Any of it may be out of date.
struct ServerSnapshot {
  const model::GameServer& server;
  const model::GamePod* pod = nullptr;  // The Pod that the server owns, by uid.
  const model::Node* node = nullptr;    // The node of that Pod.
  Time now;
  std::optional<Time> address_lost_at;  // Since when NodeLacksAddress has been true.
};

struct Wait {
  std::optional<Time> until;  // If unset, wait until something changes.
};

struct UpdateServer {
  model::GameServer after;
  std::optional<kube::Event> event;

  /// If true, the Pod and the Node must be read from the API before the write.
  bool irreversible = false;
};

struct AssignPorts {};
struct CreatePod {};
struct DeletePod {};
struct DeleteServer {};

/// Records on the Pod which game container became Ready, because Agones looks for it there.
struct AnnotatePod {
  std::string container_id;
};

using Action =
    std::variant<Wait, UpdateServer, AssignPorts, CreatePod, AnnotatePod, DeletePod, DeleteServer>;

Action NextAction(const ServerSnapshot& snapshot, const CloudProduct& product);

/// Whether the server's published address is not among its node's.
bool NodeLacksAddress(const model::GameServer& server, const model::Node* node);

/// Moves the server to a state, with the Event that says why. A set's server gets none up to Ready.
UpdateServer MoveToState(model::GameServer server, model::GameServerState state, std::string why,
                         Time now);

}  // namespace scrim::gameserver
