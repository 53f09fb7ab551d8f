#include "io/os/parallel.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace scrim::io {

int CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void RunInParallel(std::size_t count, int threads,
                   const std::function<Task(std::size_t index)>& work) {
  // Limits how many finished results can wait for a slower, earlier one.
  const std::size_t max_ahead = static_cast<std::size_t>(threads) * 64;
  std::mutex mutex;
  std::condition_variable progressed;
  std::size_t started = 0;
  std::size_t finished = 0;
  std::map<std::size_t, Task> waiting;
  const auto worker = [&] {
    std::unique_lock lock(mutex);
    while (true) {
      progressed.wait(lock, [&] { return started < finished + max_ahead; });
      if (started >= count) return;
      const std::size_t index = started++;
      lock.unlock();
      Task task = work(index);
      lock.lock();
      if (!task) count = 0;
      waiting[index] = task ? std::move(task) : [] {};
      for (; waiting.contains(finished); ++finished) waiting.extract(finished).mapped()();
      progressed.notify_all();
    }
  };
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < std::min<std::size_t>(threads, count); ++i)
    others.emplace_back(worker);
  worker();
}

}  // namespace scrim::io
