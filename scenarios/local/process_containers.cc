#include "scenarios/local/process_containers.h"

#include "io/loopback/loopback_client.h"
#include "io/os/child.h"
#include "model/agones_keys.h"

namespace scrim::scenarios {
namespace {

class ChildContainer final : public fakes::RunningContainer {
 public:
  ChildContainer(Env env, const io::Command& command, fakes::Sandbox::OnExit on_exit)
      : runtime_(env.runtime), child_(io::Child::Start(command)), on_exit_(std::move(on_exit)) {
    if (!child_) env.log.Warn("{}", child_.error().message);
    LookLater();
  }

  void Terminate() override {
    if (child_) (*child_)->Terminate();
  }

 private:
  void LookLater() {
    look_ = runtime_.After(100ms, [this, on_exit = on_exit_] {
      constexpr int kCannotRun = 127;
      const std::optional<int> code = child_ ? (*child_)->ExitCode() : kCannotRun;
      code ? on_exit(*code) : LookLater();
    });
  }

  Runtime& runtime_;
  Result<std::unique_ptr<io::Child>> child_;
  fakes::Sandbox::OnExit on_exit_;
  Timer look_;
};

}  // namespace

class ProcessContainers::LocalPod final : public fakes::Sandbox {
 public:
  LocalPod(ProcessContainers& owner, std::string game_container)
      : owner_(owner),
        game_container_(std::move(game_container)),
        grpc_port_(static_cast<int>(owner.options_.first_port)) {
    while (!owner.taken_.insert(grpc_port_).second) grpc_port_ += 3;
  }

  ~LocalPod() override { owner_.taken_.erase(grpc_port_); }

  std::unique_ptr<fakes::RunningContainer> Start(const fakes::Container& container,
                                                 bool /*resumed*/, OnExit on_exit) override {
    const Options& options = owner_.options_;
    const bool sidecar = container.name == model::kSidecarContainer;
    if (!sidecar && container.name != game_container_)
      return fakes::RunIdly(owner_.env_.runtime, std::move(on_exit));
    io::Command command{container.arguments, container.environment};
    command.arguments.insert(command.arguments.begin(), sidecar ? options.sidecar : options.game);
    if (sidecar) {
      command.arguments.insert(
          command.arguments.end(),
          {"--kubeconfig=" + options.kubeconfig, fmt::format("--grpc-port={}", grpc_port_),
           fmt::format("--http-port={}", http_port()),
           fmt::format("--health-port={}", health_port())});
    } else {
      command.environment["AGONES_SDK_GRPC_PORT"] = std::to_string(grpc_port_);
      command.environment["AGONES_SDK_HTTP_PORT"] = std::to_string(http_port());
      if (container.host_port != 0)
        command.environment["GAME_PORT"] = std::to_string(container.host_port);
    }
    return std::make_unique<ChildContainer>(owner_.env_, command, std::move(on_exit));
  }

  std::optional<http::Response> Send(int port, const http::Request& request) override {
    return io::AskLoopback(port == model::kSidecarHealthPort ? health_port() : http_port(),
                           request);
  }

 private:
  int http_port() const { return grpc_port_ + 1; }
  int health_port() const { return grpc_port_ + 2; }

  ProcessContainers& owner_;
  std::string game_container_;
  int grpc_port_;
};

std::unique_ptr<fakes::Sandbox> ProcessContainers::MakeSandbox(const fakes::RunnablePod& pod) {
  return std::make_unique<LocalPod>(*this, pod.game_container);
}

}  // namespace scrim::scenarios
