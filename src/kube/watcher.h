#pragma once

#include <optional>
#include <string>

#include "base/backoff.h"
#include "base/env.h"
#include "kube/api.h"

namespace scrim::kube {

/// Which objects to follow.
struct Scope {
  Resource resource;
  std::string ns;  // Empty for all.
  Selectors selectors;
};

/// Follows a collection for ever: lists it page by page, watches from there, resumes a watch that
/// ends, and lists again when its version has expired.
class Watcher : NonCopyable {
 public:
  /// None of these may destroy the Watcher.
  class Observer {
   public:
    virtual ~Observer() = default;

    /// A list begins. Whatever an unfinished one delivered is void.
    virtual void OnListStart() = 0;
    virtual void OnListed(const Json& object) = 0;

    /// The listed objects are all there are.
    virtual void OnListEnd() = 0;
    virtual void OnChanged(const Json& object) = 0;
    virtual void OnDeleted(const Json& object) = 0;
  };

  static constexpr int kPageSize = 500;

  Watcher(Env env, Api& api, Scope scope, Observer& observer);

  /// Every change up to this one has been delivered.
  const std::string& version() const { return version_; }

 private:
  void ListPage(std::string continue_token);
  void OnPage(bool first, const Reply& reply);
  void Watch();
  void OnEvent(const WatchEvent& event);
  void OnWatchEnd(const std::optional<Status>& status);
  void Report(std::string_view verb, const Status& status);

  Env env_;
  Api& api_;
  Scope scope_;
  Observer& observer_;
  Backoff backoff_{200ms, 5s};
  std::string version_;
  bool resumed_ = false;  // Whether the watch continues another, rather than a list.
  Time watch_started_;
  Handle pending_;  // The one list page, watch or pause that the Watcher is waiting on.
};

}  // namespace scrim::kube
