#pragma once

#include <map>

#include "kube/informer.h"

namespace scrim::gameserver {

/// Tells whether an Agones controller leads, in any namespace: whether a Lease named
/// `agones-controller-lock` has a holder and has not run out.
class AgonesLock : Pinned {
 public:
  /// `on_change` runs when free() may have changed.
  AgonesLock(Env env, kube::Api& api, Task on_change);

  /// False until it is known.
  bool free() const { return leases_.synced() && held_.empty(); }

 private:
  struct Lease {
    kube::Meta meta;
    std::string holder;
    Duration duration{};
    std::optional<Time> renewed;
  };

  static Lease ReadLease(const Field& object);
  void OnLease(const Lease* before, const Lease* after);
  void Await(const Lease& lease);
  void Confirm(const Lease& lease);
  void Free(const kube::Key& key);

  Env env_;
  kube::Api& api_;
  Task on_change_;
  kube::Informer<Lease> leases_;
  std::map<kube::Key, Handle> held_;  // The wait for each to run out, or the read that follows.
  Handle changes_;
  Handle sync_;
};

}  // namespace scrim::gameserver
