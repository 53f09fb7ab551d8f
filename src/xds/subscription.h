#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "xds/messages.h"
#include "xds/store.h"

namespace scrim::xds {

/// One type on one stream: what the client wants, what it holds, and what it must yet be told.
///
/// It has at most one response in flight. Until that is answered, changes only mark names, so a
/// slow client costs no more than a set of names and then gets the newest state in one piece.
class Subscription {
 public:
  Subscription(const Store& store, Variant variant, Type type)
      : store_(store), variant_(variant), type_(type) {}

  /// Returns whether the request rejects the response in flight.
  bool OnRequest(const Request& request);

  /// The Store's resource of this name has changed.
  void Touch(const std::string& name);

  /// Sends it again even if the client has it, provided that the client asked for it.
  void Owe(const std::string& name);
  void OweAll();

  /// The names on which the client may be out of date. Offer settles them.
  const std::set<std::string>& stale() const { return stale_; }

  /// A copy, to go through while taking from it.
  Strings StaleNames() const { return {stale_.begin(), stale_.end()}; }

  /// Removes a name from stale(). The caller must Offer it in the end.
  void Take(const std::string& name) { stale_.erase(name); }

  /// Lets the next response bring the client to this resource, or to none, if it is not there yet.
  void Offer(const std::string& name, ResourcePtr resource) {
    offered_.insert_or_assign(offered_.end(), name, std::move(resource));  // Names come in order.
  }

  /// The next response, if one is due and the last was answered. `changed` gets the resources in it
  /// that the client does not have.
  std::optional<Response> Respond(std::vector<ResourcePtr>* changed = nullptr);

  bool requested() const { return requested_; }
  bool wildcard() const { return wildcard_; }
  bool in_flight() const { return in_flight_; }
  bool answered() const { return responses_ > 0; }
  std::size_t size() const { return names_.size() + held_.size(); }
  bool Owes(const std::string& name) const { return owed_.contains(name); }
  bool Wants(const Resource& resource) const;

  /// What was last sent under this name, or null.
  ResourcePtr Held(const std::string& name) const;

  /// Whether anything that the client has, may still have or is about to get needs `name`.
  bool Needs(const std::string& name) const;

 private:
  void Replace(const Strings& names, bool first);
  void Amend(const Request& request, bool first);
  void SetWildcard(bool wildcard);
  void Forget(const std::string& name);

  /// Returns what was held before.
  ResourcePtr Hold(const std::string& name, ResourcePtr resource);
  bool Settle(const std::string& name, ResourcePtr resource, Response& response,
              std::vector<ResourcePtr>* changed);

  const Store& store_;
  Variant variant_;
  Type type_;

  bool requested_ = false;
  bool wildcard_ = false;
  bool ever_named_ = false;
  std::set<std::string> names_;
  std::uint64_t names_digest_ = 0;

  std::set<std::string> stale_;
  std::set<std::string> owed_;
  Resources offered_;

  Resources held_;
  std::uint64_t held_hash_ = 0;

  /// What the client keeps if it rejects, or has rejected, the newer one in `held_`.
  Resources replaced_;
  Strings last_sent_;

  std::uint64_t responses_ = 0;  // The count is also the latest nonce.
  bool in_flight_ = false;
  bool accepted_any_ = false;
};

}  // namespace scrim::xds
