#include "apiserver/watch_feed.h"

namespace scrim::apiserver {

WatchFeed::WatchFeed(Runtime& runtime, kube::Api& storage, const Route& route, Presenter presenter,
                     std::shared_ptr<void> ticket)
    : runtime_(runtime),
      presenter_(std::move(presenter)),
      ticket_(std::move(ticket)),
      bookmarks_(route.Asks("allowWatchBookmarks")) {
  kube::WatchRequest request{
      presenter_.resource(),
      route.key.ns,
      {ValueOf(route.query, "labelSelector"), ValueOf(route.query, "fieldSelector")},
      ValueOf(route.query, "resourceVersion")};
  if (std::string& fields = request.selectors.fields; !route.key.name.empty())
    fields += fmt::format("{}metadata.name={}", fields.empty() ? "" : ",", route.key.name);
  watch_ = storage.Watch(std::move(request), {std::bind_front(&WatchFeed::OnEvent, this),
                                              std::bind_front(&WatchFeed::End, this)});
  const std::int64_t seconds = ParseInt(ValueOf(route.query, "timeoutSeconds")).value_or(0);
  if (seconds > 0 && seconds < 24h / 1s)
    timeout_ = runtime.After(1s * seconds, [this] { End(std::nullopt); });
}

std::optional<std::string> WatchFeed::Next() {
  if (lines_.empty()) return std::nullopt;
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  backlog_bytes_ -= line.size();
  return line;
}

void WatchFeed::OnEvent(const kube::WatchEvent& event) {
  if (event.type == kube::EventType::kBookmark && !bookmarks_) return;
  if (backlog_bytes_ > kMaxBacklogBytes) {
    lines_.clear();
    backlog_bytes_ = 0;
    return End(
        kube::Status{kube::Status::kGone, "Expired", "the client has fallen too far behind"});
  }
  constexpr std::array kTypes{"ADDED", "MODIFIED", "DELETED", "BOOKMARK"};
  Queue(kTypes[static_cast<std::size_t>(event.type)],
        presenter_.Present(*event.object, runtime_.Now()));
  Announce();
}

void WatchFeed::End(const std::optional<kube::Status>& status) {
  // Where the API behind us was lost, a plain end makes the client resume.
  if (status && status->code != kube::Status::kNoReply) Queue("ERROR", kube::StatusObject(*status));
  watch_ = {};
  timeout_ = {};
  Announce();
}

void WatchFeed::Queue(std::string_view type, const Json& object) {
  backlog_bytes_ +=
      lines_.emplace_back(fmt::format(R"({{"type":"{}","object":{}}})", type, Dump(object))).size();
}

}  // namespace scrim::apiserver
