#pragma once

#include <map>
#include <string>

#include "base/runtime.h"
#include "base/signal.h"
#include "kube/api.h"

namespace scrim::fakes {

/// What is wrong with the API right now. These are counts, since faults can overlap.
struct ApiFaults {
  int down = 0;
  int losing_replies = 0;
  std::map<std::string, int> stalled;  // By Resource::Name().
  std::map<std::string, int> stalled_users;
  int all_stalled = 0;
  std::map<std::pair<std::string, std::string>, int> unreachable_leases;  // By user and name.

  /// Emit this after changing any of the above.
  Signal<> changed;

  /// Emit this to close every open watch.
  Signal<> drop_watches;
  /// The same with 410, after which a client lists again.
  Signal<> expire_watches;

  bool Stalls(const kube::Resource& resource, const std::string& user = "") const {
    return all_stalled > 0 || IsRaised(stalled, resource.Name()) || IsRaised(stalled_users, user);
  }

  template <typename Key>
  static bool IsRaised(const std::map<Key, int>& counts, const Key& key) {
    const auto found = counts.find(key);
    return found != counts.end() && found->second > 0;
  }
};

/// Any Api, with faults.
class FaultyApi final : public kube::Api {
 public:
  /// `user` is how faults that hit one client know this one.
  FaultyApi(Runtime& runtime, kube::Api& api, ApiFaults& faults, std::string user = "")
      : runtime_(runtime), api_(api), faults_(faults), user_(std::move(user)) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Runtime& runtime_;
  kube::Api& api_;
  ApiFaults& faults_;
  std::string user_;
};

}  // namespace scrim::fakes
