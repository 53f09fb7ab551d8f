#pragma once

#include <map>

#include "kube/informer.h"

namespace scrim::gameserver {

/// Tells whether an Agones controller leads, in any namespace: whether a Lease named
/// `agones-controller-lock` has a holder and has not expired.
class AgonesLock : NonCopyable {
 public:
  /// `on_change` runs when free() may have changed.
  AgonesLock(Env env, kube::Api& api, Task on_change);

  /// False until the Leases have been listed.
  bool free() const { return leases_.synced() && held_.empty(); }

 private:
  struct AgonesLease {
    kube::Meta meta;
    std::string holder;
    Duration duration{};
    std::optional<Time> renewed;
  };

  static AgonesLease ReadLease(const Field& object);
  void OnLease(const AgonesLease* before, const AgonesLease* after);
  void StartExpiryTimer(const AgonesLease& lease);
  void ConfirmExpiry(const AgonesLease& lease);
  void MarkFree(const kube::Key& key);

  Env env_;
  kube::Api& api_;
  Task on_change_;
  kube::Informer<AgonesLease> leases_;
  std::map<kube::Key, Handle> held_;  // Each Lease's expiry timer, or the read that follows it.
  Handle changes_;
  Handle sync_;
};

}  // namespace scrim::gameserver
