#pragma once

#include <deque>

#include "apiserver/response_formatter.h"

namespace scrim::apiserver {

/// Streams a watch on a resource's storage as lines of JSON.
class WatchStream final : public MessageStream {
 public:
  /// A client that falls further behind is told to list again.
  static constexpr std::size_t kMaxBacklogBytes = 16 << 20;

  /// It holds `watch_count_ref` for as long as it lives, so that the open watches can be counted.
  WatchStream(Runtime& runtime, kube::Api& storage, const RequestInfo& info,
              ResponseFormatter formatter, std::shared_ptr<void> watch_count_ref);

  std::optional<std::string> Next() override;
  bool ended() const override { return !watch_; }

 private:
  void OnEvent(const kube::WatchEvent& event);
  void End(const std::optional<kube::Status>& status);
  void Queue(std::string_view type, const Json& object);

  Runtime& runtime_;
  ResponseFormatter formatter_;
  std::shared_ptr<void> watch_count_ref_;
  bool bookmarks_;
  std::deque<std::string> lines_;
  std::size_t backlog_bytes_ = 0;
  Handle watch_;
  Timer timeout_;
};

}  // namespace scrim::apiserver
