#include "fleet/down_nodes.h"

namespace scrim::fleet {

DownNodes::DownNodes(Runtime& runtime, kube::Informer<model::Node>& nodes, Task on_change)
    : runtime_(runtime),
      nodes_(nodes),
      on_change_(std::move(on_change)),
      changes_(nodes.OnChange(std::bind_front(&DownNodes::OnNode, this))) {
  for (const auto& [key, node] : nodes.objects()) OnNode(nullptr, &node);
}

void DownNodes::OnNode(const model::Node* before, const model::Node* after) {
  const std::string& name = (after != nullptr ? after : before)->meta.key.name;
  const bool down = after != nullptr && !after->ready;
  const bool was_down = times_.contains(name);
  if (!down) times_.erase(name);
  if (down && !was_down) times_[name] = most_down_ ? Time::max() : runtime_.Now() + kGracePeriod;

  const bool most_were_down = most_down_;
  most_down_ = 2 * times_.size() > nodes_.objects().size();
  if (most_down_ != most_were_down) {
    for (auto& [node, time] : times_)
      time = most_down_ ? Time::max() : runtime_.Now() + kGracePeriod;
  }
  if (down != was_down || most_down_ != most_were_down) on_change_();
}

}  // namespace scrim::fleet
