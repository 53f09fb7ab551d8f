#pragma once

#include <limits>

#include "allocation/server_pool.h"

namespace scrim::allocation {

/// The requests that wait for a server, in the order of their arrival.
class WaitQueue : NonCopyable {
 public:
  /// Leaves part of Allocator::kMaxPending to requests for which there are servers.
  static constexpr std::size_t kMaxWaiting = 400;

  /// Grows with the time of a request's arrival.
  using Position = std::uint64_t;

  /// The arguments outlive it.
  WaitQueue(Runtime& runtime, ServerPool& pool);

  /// `resume` runs once, when the pool may have a server for `request`. By then the request has
  /// left the queue, and may join it again. `request` must live until it has left.
  void Join(Position position, const AllocationRequest& request, Task resume);
  void Leave(Position position) { waiters_.erase(position); }

  /// Lets the requests before `position` choose now, so that a later one cannot take their server.
  void ResumeThoseBefore(Position position);

  /// Resumes every request soon.
  void ResumeAll();

  bool full() const { return waiters_.size() >= kMaxWaiting; }

 private:
  struct Waiter {
    const AllocationRequest* request;
    Task resume;
  };

  void ResumeSoon();

  Runtime& runtime_;
  ServerPool& pool_;
  std::map<Position, Waiter> waiters_;
  std::set<kube::Key> offered_;  // Servers that not every waiter has been checked against.
  bool all_offered_ = false;
  bool resuming_ = false;
  Timer timer_;
  Handle offers_;
};

}  // namespace scrim::allocation
