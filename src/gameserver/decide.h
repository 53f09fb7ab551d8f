#pragma once

#include <optional>
#include <variant>

#include "gameserver/cloud_product.h"
#include "kube/event.h"
#include "model/node.h"

namespace scrim::gameserver {

/// How long a node may lack the address that its matches were given.
inline constexpr Duration kAddressPatience = 2min;

/// What is known of one server. Any of it may be out of date.
struct Situation {
  const model::GameServer& server;
  const model::GamePod* pod = nullptr;  // Its own, by uid.
  const model::Node* node = nullptr;    // That Pod's.
  Time now;
  std::optional<Time> address_lost_at;  // Since when LacksAddress has held.
};

struct Wait {
  std::optional<Time> until;  // With none, until something changes.
};

struct Update {
  model::GameServer after;
  std::optional<kube::Notice> notice;

  /// Whether it cannot be taken back, and so needs a Pod and a Node that were read just now.
  bool grave = false;
};

struct AssignPorts {};
struct CreatePod {};
struct DeletePod {};
struct DeleteServer {};

/// Notes on the Pod which of its game containers became Ready, as Agones would look for it there.
struct MarkPod {
  std::string container_id;
};

using Action = std::variant<Wait, Update, AssignPorts, CreatePod, MarkPod, DeletePod, DeleteServer>;

Action NextAction(const Situation& situation, const CloudProduct& product);

/// Whether the server's published address is not among its node's.
bool LacksAddress(const model::GameServer& server, const model::Node* node);

/// Moves the server to a state, with the Event that says why.
Update MoveTo(model::GameServer server, model::State state, std::string why, Time now);

}  // namespace scrim::gameserver
