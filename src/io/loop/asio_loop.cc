#include "io/loop/asio_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include <csignal>
#include <random>

namespace scrim::io {

namespace asio = boost::asio;

struct AsioLoop::State {
  asio::io_context context;
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  Time wall_start = std::chrono::system_clock::now();
  std::chrono::steady_clock::time_point steady_start = std::chrono::steady_clock::now();
  std::mt19937_64 random{std::uint64_t{std::random_device()()} << 32 | std::random_device()()};
};

AsioLoop::AsioLoop() : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes to sockets without MSG_NOSIGNAL.
}

AsioLoop::~AsioLoop() = default;

Time AsioLoop::Now() const {
  return state_->wall_start + (std::chrono::steady_clock::now() - state_->steady_start);
}

Timer AsioLoop::After(Duration delay, Task task) {
  auto timer = std::make_shared<asio::steady_timer>(state_->context, delay);
  timer->async_wait([weak = std::weak_ptr(timer),
                     task = std::move(task)](const boost::system::error_code& /*error*/) {
    if (!weak.expired()) task();
  });
  return Timer(std::move(timer));
}

std::uint64_t AsioLoop::Random() { return state_->random(); }

void AsioLoop::RunOnce(Time deadline) {
  if (state_->context.poll_one() == 0)
    state_->context.run_one_for(std::min<Duration>(deadline - Now(), 1h));
}

void AsioLoop::Post(Task task) { asio::post(state_->context, std::move(task)); }

Handle AsioLoop::OnTermination(Task task) {
  auto signals = std::make_shared<asio::signal_set>(state_->context, SIGTERM, SIGINT);
  signals->async_wait([weak = std::weak_ptr(signals), task = std::move(task)](
                          const boost::system::error_code& /*error*/, int /*signal*/) {
    if (const auto set = weak.lock()) {
      set->clear();
      task();
    }
  });
  return Handle(std::move(signals));
}

asio::io_context& AsioLoop::context() { return state_->context; }

}  // namespace scrim::io
