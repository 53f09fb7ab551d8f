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

  /// Emit this after changing any of the above.
  Signal<> changed;

  /// Emit this to close every open watch.
  Signal<> drop_watches;

  bool Stalls(const kube::Resource& resource) const {
    const auto found = stalled.find(resource.Name());
    return found != stalled.end() && found->second > 0;
  }
};

/// Any Api, with faults.
class FaultyApi final : public kube::Api {
 public:
  FaultyApi(Runtime& runtime, kube::Api& api, ApiFaults& faults)
      : runtime_(runtime), api_(api), faults_(faults) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Runtime& runtime_;
  kube::Api& api_;
  ApiFaults& faults_;
};

}  // namespace scrim::fakes
