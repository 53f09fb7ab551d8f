#include "apiserver/watch_stream.h"

namespace scrim::apiserver {

WatchStream::WatchStream(Runtime& runtime, kube::Api& storage, const RequestInfo& info,
                         ResponseFormatter formatter, std::shared_ptr<void> watch_count_ref)
    : runtime_(runtime),
      formatter_(std::move(formatter)),
      watch_count_ref_(std::move(watch_count_ref)),
      bookmarks_(info.HasQueryFlag("allowWatchBookmarks")) {
  kube::WatchRequest request{
      formatter_.resource(),
      info.key.ns,
      {ValueOf(info.query, "labelSelector"), ValueOf(info.query, "fieldSelector")},
      ValueOf(info.query, "resourceVersion")};
  if (std::string& fields = request.selectors.fields; !info.key.name.empty())
    fields += fmt::format("{}metadata.name={}", fields.empty() ? "" : ",", info.key.name);
  watch_ = storage.Watch(std::move(request), {std::bind_front(&WatchStream::OnEvent, this),
                                              std::bind_front(&WatchStream::End, this)});
  const std::int64_t seconds = ParseInt(ValueOf(info.query, "timeoutSeconds")).value_or(0);
  if (seconds > 0 && seconds < 24h / 1s)
    timeout_ = runtime.After(1s * seconds, [this] { End(std::nullopt); });
}

std::optional<std::string> WatchStream::Next() {
  if (lines_.empty()) return std::nullopt;
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  backlog_bytes_ -= line.size();
  return line;
}

void WatchStream::OnEvent(const kube::WatchEvent& event) {
  if (event.type == kube::EventType::kBookmark && !bookmarks_) return;
  if (backlog_bytes_ > kMaxBacklogBytes) {
    lines_.clear();
    backlog_bytes_ = 0;
    return End(
        kube::Status{kube::Status::kGone, "Expired", "the client has fallen too far behind"});
  }
  constexpr std::array kTypes{"ADDED", "MODIFIED", "DELETED", "BOOKMARK"};
  Queue(kTypes[static_cast<std::size_t>(event.type)],
        formatter_.FormatReply(event.object, runtime_.Now()));
  NotifyReadable();
}

void WatchStream::End(const std::optional<kube::Status>& status) {
  // If the connection to the Kubernetes API was lost, ending with no error makes the client resume.
  if (status && status->code != kube::Status::kNoReply) Queue("ERROR", kube::StatusObject(*status));
  watch_ = {};
  timeout_ = {};
  NotifyReadable();
}

void WatchStream::Queue(std::string_view type, const Json& object) {
  lines_.push_back(fmt::format(R"({{"type":"{}","object":{}}})", type, Dump(object)));
  backlog_bytes_ += lines_.back().size();
}

}  // namespace scrim::apiserver
