#include "allocation/wait_queue.h"

namespace scrim::allocation {

WaitQueue::WaitQueue(Runtime& runtime, ServerPool& pool)
    : runtime_(runtime), pool_(pool), offers_(pool.OnOffer([this](const kube::Key& server) {
        if (waiters_.empty()) return;
        offered_.insert(server);
        ResumeSoon();
      })) {}

void WaitQueue::Join(Position position, const AllocationRequest& request, Task resume) {
  waiters_[position] = {&request, std::move(resume)};
}

void WaitQueue::ResumeAll() {
  all_offered_ = true;
  ResumeSoon();
}

void WaitQueue::ResumeSoon() {
  if (timer_) return;
  timer_ = runtime_.After(0s, [this] {
    timer_ = {};
    ResumeThoseBefore(std::numeric_limits<Position>::max());
    if (timer_) return;  // A server was offered meanwhile.
    offered_.clear();
    all_offered_ = false;
  });
}

void WaitQueue::ResumeThoseBefore(Position position) {
  if (resuming_ || (offered_.empty() && !all_offered_)) return;
  resuming_ = true;
  for (auto next = waiters_.begin(); next != waiters_.end() && next->first < position;) {
    const Position current = next->first;
    const auto fits = [&](const kube::Key& server) {
      return pool_.IsFreeFor(*next->second.request, server);
    };
    if (all_offered_ || std::ranges::any_of(offered_, fits))
      waiters_.extract(next).mapped().resume();
    next = waiters_.upper_bound(current);
  }
  resuming_ = false;
}

}  // namespace scrim::allocation
