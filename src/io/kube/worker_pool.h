#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "io/kube/api_connection.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// A blocking use of a connection, which another thread can cancel.
class ConnectionJob : NonCopyable {
 public:
  /// The returned task runs on the loop, once the connection is free for the next job.
  using Work = std::function<Task(ApiConnection&)>;

  explicit ConnectionJob(Work work) : work_(std::move(work)) {}

  /// If it has not started, it never will. If it has, its connection is aborted.
  void Cancel();

 private:
  friend class WorkerPool;
  Task Run(ApiConnection& connection);

  Work work_;
  std::mutex mutex_;
  ApiConnection* connection_ = nullptr;
  bool cancelled_ = false;
};

/// Runs jobs on threads with kept-alive connections. Both are created as needed, up to a limit. The
/// destructor cancels every job and waits for the threads.
class WorkerPool : NonCopyable {
 public:
  WorkerPool(AsioLoop& loop, const ClusterConfig& config, CredentialProvider& credentials,
             std::size_t max_threads)
      : loop_(loop), config_(config), credentials_(credentials), max_threads_(max_threads) {}
  ~WorkerPool();

  void Add(std::shared_ptr<ConnectionJob> job);

 private:
  void RunJobs();

  AsioLoop& loop_;
  const ClusterConfig& config_;
  CredentialProvider& credentials_;
  std::size_t max_threads_;

  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<std::shared_ptr<ConnectionJob>> waiting_;
  std::list<std::shared_ptr<ConnectionJob>> running_;
  std::vector<std::unique_ptr<ApiConnection>> idle_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace scrim::io
