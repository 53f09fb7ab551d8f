#include "kube/watcher.h"

#include "kube/meta.h"

namespace scrim::kube {
namespace {

constexpr Counter kLists{"scrim_kube_lists_total", "Complete lists of a watched collection."};
constexpr Counter kErrors{"scrim_kube_watch_errors_total", "Lists and watches that failed."};

/// A watch that lasted this long worked, so the back-off starts afresh.
constexpr Duration kHealthyWatch = 10s;

}  // namespace

Watcher::Watcher(Env env, Api& api, Scope scope, Observer& observer)
    : env_(env), api_(api), scope_(std::move(scope)), observer_(observer) {
  env_.metrics.Add(kErrors, {{"resource", scope_.resource.plural}}, 0);
  ListPage("");
}

void Watcher::ListPage(std::string continue_token) {
  const bool first = continue_token.empty();
  pending_ = api_.Send({.verb = Verb::kList,
                        .resource = scope_.resource,
                        .key = {.ns = scope_.ns},
                        .selectors = scope_.selectors,
                        .limit = kPageSize,
                        .continue_token = std::move(continue_token)},
                       [this, first](const Reply& reply) { OnPage(first, reply); });
}

void Watcher::OnPage(bool first, const Reply& reply) {
  if (!reply) {
    // Also for an expired continue token: the one that the server offers instead would join pages
    // of different snapshots.
    Report("list", reply.error());
    pending_ = env_.runtime.After(backoff_.Next(env_.runtime), [this] { ListPage(""); });
    return;
  }
  if (first) observer_.OnListStart();
  for (const Json& object : At(*reply, {"items"}).elements()) observer_.OnListed(object);
  if (const std::string& token = StringAt(*reply, {"metadata", "continue"}); !token.empty()) {
    return ListPage(token);
  }
  env_.metrics.Add(kLists, {{"resource", scope_.resource.plural}});
  version_ = VersionOf(*reply);
  resumed_ = false;
  Watch();
  observer_.OnListEnd();
}

void Watcher::Watch() {
  watch_started_ = env_.runtime.Now();
  pending_ = api_.Watch({scope_.resource, scope_.ns, scope_.selectors, version_},
                        {.on_event = [this](const WatchEvent& event) { OnEvent(event); },
                         .on_end = [this](const auto& status) { OnWatchEnd(status); }});
}

void Watcher::OnEvent(const WatchEvent& event) {
  if (const std::string& version = VersionOf(event.object); !version.empty()) version_ = version;
  if (event.type == EventType::kBookmark) return;
  if (event.type == EventType::kDeleted) return observer_.OnDeleted(event.object);
  observer_.OnChanged(event.object);
}

void Watcher::OnWatchEnd(const std::optional<Status>& status) {
  // A 504 says that our version is ahead of the server's, as after etcd was restored from a backup.
  const bool relist = status && (status->code == Status::kGone || status->code == 504);
  // An old version is expected to expire. One fresh from a list is not, and must not cause a loop.
  if ((relist && resumed_) || env_.runtime.Now() - watch_started_ >= kHealthyWatch)
    backoff_.Reset();
  if (relist) env_.log.NoteRareBranch(RareBranch::kWatchExpired);
  resumed_ = true;
  if (status && status->code != Status::kGone) Report("watch", *status);
  pending_ = env_.runtime.After(backoff_.Next(env_.runtime),
                                [this, relist] { relist ? ListPage("") : Watch(); });
}

void Watcher::Report(std::string_view verb, const Status& status) {
  env_.metrics.Add(kErrors, {{"resource", scope_.resource.plural}});
  env_.log.Warn("cannot {} {}{}, and will try again: {}", verb, scope_.resource.Name(),
                scope_.ns.empty() ? "" : " in " + scope_.ns, status.message);
}

}  // namespace scrim::kube
