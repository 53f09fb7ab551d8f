#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "base/backoff.h"
#include "base/env.h"
#include "base/future.h"
#include "base/result.h"
#include "kube/resource.h"

namespace scrim::kube {

/// Runs a job for each key that was added: in order, never twice at once for one key, and again
/// with back-off until it succeeds. It holds one entry a key, so the objects bound its size.
class WorkQueue : NonCopyable {
 public:
  using Job = std::function<Future<Result<void>>(const Key& key)>;

  static constexpr int kMaxRunning = 8;

  /// `name` goes before the key in logs: `service shop/cart`.
  WorkQueue(Env env, std::string name, Job job);

  /// A key that is running runs once more afterwards. One that is backing off keeps waiting, so
  /// that events cannot drive a failing job in a loop.
  void Add(const Key& key);

 private:
  enum class State { kWaiting, kRunning, kRunningAndAdded, kBackingOff };

  struct Entry {
    State state = State::kWaiting;
    Backoff backoff{20ms, 30s};
    Handle pending;
  };

  void Enqueue(const Key& key);
  void StartWaiting();
  void Finish(const Key& key, const Result<void>& result);

  Env env_;
  std::string name_;
  Job job_;
  std::map<Key, Entry> entries_;
  std::deque<Key> waiting_;
  int running_ = 0;
  Timer start_;
};

}  // namespace scrim::kube
