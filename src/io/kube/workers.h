#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "io/kube/connection.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// A blocking use of a connection, which another thread can call off.
class Job : Pinned {
 public:
  /// What it returns runs on the loop, once the connection is free for the next job.
  using Work = std::function<Task(Connection&)>;

  explicit Job(Work work) : work_(std::move(work)) {}

  /// If it has not started, it never will. If it has, its connection is aborted.
  void Cancel();

 private:
  friend class Workers;
  Task Run(Connection& connection);

  Work work_;
  std::mutex mutex_;
  Connection* connection_ = nullptr;
  bool cancelled_ = false;
};

/// Threads and kept-alive connections for them. Both are made as needed, up to a limit.
/// Destroying the Workers cancels every job and waits for the threads.
class Workers : Pinned {
 public:
  Workers(AsioLoop& loop, const ClusterConfig& config, Credentials& credentials, std::size_t most)
      : loop_(loop), config_(config), credentials_(credentials), most_(most) {}
  ~Workers();

  void Add(std::shared_ptr<Job> job);

 private:
  void Serve();

  AsioLoop& loop_;
  const ClusterConfig& config_;
  Credentials& credentials_;
  std::size_t most_;

  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<std::shared_ptr<Job>> waiting_;
  std::list<std::shared_ptr<Job>> running_;
  std::vector<std::unique_ptr<Connection>> idle_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace scrim::io
