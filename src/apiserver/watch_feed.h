#pragma once

#include <deque>

#include "apiserver/presenter.h"

namespace scrim::apiserver {

/// The lines of a watch on an endpoint's storage.
class WatchFeed final : public Feed {
 public:
  /// A client that falls further behind is told to list again.
  static constexpr std::size_t kMaxBacklogBytes = 16 << 20;

  /// It holds `ticket` for as long as it lives, so that the open watches can be counted.
  WatchFeed(Runtime& runtime, kube::Api& storage, const Route& route, Presenter presenter,
            std::shared_ptr<void> ticket);

  std::optional<std::string> Next() override;
  bool ended() const override { return !watch_; }

 private:
  void OnEvent(const kube::WatchEvent& event);
  void End(const std::optional<kube::Status>& status);
  void Queue(std::string_view type, const Json& object);

  Runtime& runtime_;
  Presenter presenter_;
  std::shared_ptr<void> ticket_;
  bool bookmarks_;
  std::deque<std::string> lines_;
  std::size_t backlog_bytes_ = 0;
  Handle watch_;
  Timer timeout_;
};

}  // namespace scrim::apiserver
