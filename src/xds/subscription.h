#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "xds/messages.h"
#include "xds/store.h"

namespace scrim::xds {

/// One resource type on one stream: what the client wants, has, and must still be sent.
///
/// It has at most one response in flight. Until that is answered, changes only mark names as stale,
/// so a slow client costs no more than a set of names, and then gets the newest state at once.
class Subscription {
 public:
  Subscription(const Store& store, Variant variant, ResourceType type)
      : store_(store), variant_(variant), type_(type) {}

  /// Returns whether the request rejects the response in flight.
  bool OnRequest(const DiscoveryRequest& request);

  /// Reports that the Store's resource of this name has changed.
  void MarkChanged(const std::string& name);

  /// Sends the resource even if the client has it, provided that it subscribed to this name.
  void ForceResend(const std::string& name);
  void ForceResendAll();

  /// The names on which the client may be out of date. ClearStale and Enqueue resolve them.
  const std::set<std::string>& stale() const { return stale_; }

  /// A copy of stale(), to iterate over while calling ClearStale.
  Strings StaleNames() const { return {stale_.begin(), stale_.end()}; }

  /// Removes a name from stale(). The caller must eventually Enqueue it.
  void ClearStale(const std::string& name) { stale_.erase(name); }

  /// Queues the resource, or its removal if null. It is sent if the client's copy differs.
  void Enqueue(const std::string& name, ResourcePtr resource) {
    queued_.insert_or_assign(queued_.end(), name, std::move(resource));  // Names come in order.
  }

  /// The next response, if one is due and the last was answered. `changed` gets the resources in it
  /// that the client does not have.
  std::optional<DiscoveryResponse> NextResponse(std::vector<ResourcePtr>* changed = nullptr);

  bool requested() const { return requested_; }
  bool wildcard() const { return wildcard_; }
  bool in_flight() const { return in_flight_; }
  bool has_responded() const { return response_count_ > 0; }
  std::size_t size() const { return names_.size() + sent_.size(); }
  bool MustResend(const std::string& name) const { return must_resend_.contains(name); }
  bool Wants(const EncodedResource& resource) const;

  /// The resource last sent under this name, or null.
  ResourcePtr LastSent(const std::string& name) const;

  /// Whether a resource that the client has, may still have or is about to get depends on `name`.
  bool DependsOn(const std::string& name) const;

 private:
  void ReplaceNames(const Strings& names, bool first);
  void ApplyDeltaRequest(const DiscoveryRequest& request, bool first);
  void SetWildcard(bool wildcard);
  void Forget(const std::string& name);

  /// Returns the resource that was recorded before.
  ResourcePtr RecordSent(const std::string& name, ResourcePtr resource);
  bool AddToResponse(const std::string& name, ResourcePtr resource, DiscoveryResponse& response,
                     std::vector<ResourcePtr>* changed);

  const Store& store_;
  Variant variant_;
  ResourceType type_;

  bool requested_ = false;
  bool wildcard_ = false;
  bool ever_named_ = false;
  std::set<std::string> names_;
  std::uint64_t names_digest_ = 0;

  std::set<std::string> stale_;
  std::set<std::string> must_resend_;
  ResourcesByName queued_;

  ResourcesByName sent_;
  std::uint64_t sent_hash_ = 0;

  /// Older versions, which the client keeps if it rejects, or has rejected, those in `sent_`.
  ResourcesByName superseded_;
  Strings last_response_names_;

  std::uint64_t response_count_ = 0;  // The count is also the latest nonce.
  bool in_flight_ = false;
  bool accepted_any_ = false;
};

}  // namespace scrim::xds
