#include "io/kube/worker_pool.h"

namespace scrim::io {

void ConnectionJob::Cancel() {
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
  if (connection_ != nullptr) connection_->Abort();
}

Task ConnectionJob::Run(ApiConnection& connection) {
  std::unique_lock lock(mutex_);
  if (cancelled_) return nullptr;
  connection_ = &connection;
  lock.unlock();
  Task then = work_(connection);
  lock.lock();
  connection_ = nullptr;
  return then;
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    for (const auto& job : running_) job->Cancel();
  }
  added_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::Add(std::shared_ptr<ConnectionJob> job) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(job));
  if (threads_.size() < std::min(max_threads_, waiting_.size() + running_.size()))
    threads_.emplace_back([this] { RunJobs(); });
  added_.notify_one();
}

void WorkerPool::RunJobs() {
  std::unique_lock lock(mutex_);
  while (true) {
    added_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    const auto job = running_.insert(running_.end(), std::move(waiting_.front()));
    waiting_.pop_front();
    if (idle_.empty()) idle_.push_back(std::make_unique<ApiConnection>(config_, credentials_));
    std::unique_ptr<ApiConnection> connection = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    const Task then = (*job)->Run(*connection);
    if (connection->aborted()) connection.reset();
    lock.lock();
    running_.erase(job);
    if (connection != nullptr) idle_.push_back(std::move(connection));
    if (then) loop_.Post(then);
  }
}

}  // namespace scrim::io
