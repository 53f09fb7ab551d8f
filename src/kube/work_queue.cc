#include "kube/work_queue.h"

namespace scrim::kube {
namespace {

constexpr Counter kRetries{"scrim_queue_retries_total", "Jobs that failed and will run again."};

}  // namespace

WorkQueue::WorkQueue(Env env, std::string name, Job job)
    : env_(env), name_(std::move(name)), job_(std::move(job)) {
  env_.metrics.Add(kRetries, {{"queue", name_}}, 0);
}

void WorkQueue::Add(const Key& key) {
  const auto [entry, is_new] = entries_.try_emplace(key);
  if (is_new) Enqueue(key);
  if (entry->second.state == State::kRunning) entry->second.state = State::kRunningAndAdded;
}

void WorkQueue::Enqueue(const Key& key) {
  entries_.at(key).state = State::kWaiting;
  waiting_.push_back(key);
  if (!start_) start_ = env_.runtime.After(0s, [this] { StartWaiting(); });
}

void WorkQueue::StartWaiting() {
  start_ = {};
  for (std::size_t left = waiting_.size(); left > 0 && running_ < kMaxRunning; --left) {
    const Key key = std::move(waiting_.front());
    waiting_.pop_front();
    entries_.at(key).state = State::kRunning;
    ++running_;
    Future<Result<void>> job = job_(key);
    if (const std::optional<Result<void>> result = job.TakeIfReady()) {
      Finish(key, *result);
    } else {
      entries_.at(key).pending = std::move(job).Await(
          env_.runtime, [this, key](const Result<void>& result) { Finish(key, result); });
    }
  }
}

void WorkQueue::Finish(const Key& key, const Result<void>& result) {
  --running_;
  if (!waiting_.empty() && !start_) start_ = env_.runtime.After(0s, [this] { StartWaiting(); });
  Entry& entry = entries_.at(key);
  if (!result) {
    env_.metrics.Add(kRetries, {{"queue", name_}});
    env_.log.Warn("{} {}: {}; will try again", name_, key.ToString(), result.error().message);
    entry.state = State::kBackingOff;
    entry.pending =
        env_.runtime.After(entry.backoff.Next(env_.runtime), [this, key] { Enqueue(key); });
  } else if (entry.state == State::kRunningAndAdded) {
    entry.backoff.Reset();
    Enqueue(key);
  } else {
    entries_.erase(key);
  }
}

}  // namespace scrim::kube
