#include "scenarios/local/process_container_runtime.h"

#include "fakes/cluster/kubelet/scripted_container.h"
#include "io/loopback/loopback_client.h"
#include "io/os/child_process.h"
#include "io/os/free_port.h"
#include "io/os/private_file.h"
#include "model/agones_keys.h"

namespace scrim::scenarios {

class ProcessContainerRuntime::LocalContainer final : public fakes::RunningContainer {
 public:
  LocalContainer(ProcessContainerRuntime& owner, const io::ProcessCommand& command,
                 fakes::Sandbox::OnExit on_exit)
      : owner_(owner),
        child_(io::ChildProcess::Start(command)),
        on_exit_(std::move(on_exit)),
        closing_(owner.closing_.Subscribe([this] { Terminate(); })) {
    if (!child_) owner.env_.log.Warn("{}", child_.error().message);
    ++owner.running_;
    SchedulePoll();
  }

  ~LocalContainer() override { --owner_.running_; }

  void Terminate() override {
    if (child_) (*child_)->Terminate();
  }

 private:
  void SchedulePoll() {
    poll_timer_ = owner_.env_.runtime.After(100ms, [this, on_exit = on_exit_] {
      constexpr int kCannotRun = 127;
      const std::optional<int> code = child_ ? (*child_)->ExitCode() : kCannotRun;
      if (code) {
        on_exit(*code);
      } else {
        SchedulePoll();
      }
    });
  }

  ProcessContainerRuntime& owner_;
  Result<std::unique_ptr<io::ChildProcess>> child_;
  fakes::Sandbox::OnExit on_exit_;
  Handle closing_;
  Timer poll_timer_;
};

class ProcessContainerRuntime::LocalPod final : public fakes::Sandbox {
 public:
  LocalPod(ProcessContainerRuntime& owner, const fakes::RunnablePod& pod)
      : owner_(owner),
        ns_(pod.meta.key.ns),
        grpc_port_(static_cast<int>(owner.options_.first_port)) {
    while (owner.used_first_ports_.contains(grpc_port_) || io::IsPortTaken(grpc_port_) ||
           io::IsPortTaken(http_port()) || io::IsPortTaken(health_port()))
      grpc_port_ += 3;
    owner.used_first_ports_.insert(grpc_port_);
  }

  ~LocalPod() override { owner_.used_first_ports_.erase(grpc_port_); }

  bool AlsoRuns(const fakes::Container& container) const override {
    return !container.image.empty() && container.image == owner_.options_.game_image;
  }

  std::unique_ptr<fakes::RunningContainer> Start(const fakes::Container& container,
                                                 bool /*resumed*/, OnExit on_exit) override {
    const Options& options = owner_.options_;
    const bool sidecar = container.name == model::kSidecarContainer;
    if (owner_.closed_)
      return std::make_unique<fakes::ScriptedContainer>(
          owner_.env_.runtime, fakes::ImageScript(), fakes::ScriptedContainer::Termination{100ms},
          std::move(on_exit));
    io::ProcessCommand command{container.arguments, container.environment};
    const Strings program =
        sidecar ? Strings{options.sidecar} : Strings{"/bin/sh", "-c", options.game, "game"};
    command.arguments.insert(command.arguments.begin(), program.begin(), program.end());
    if (sidecar) {
      command.environment["JOURNAL_FOLDER"] = volume_.path();
      command.arguments.insert(
          command.arguments.end(),
          {"--kubeconfig=" + options.kubeconfig(ns_), fmt::format("--grpc-port={}", grpc_port_),
           fmt::format("--http-port={}", http_port()), "--health-address=127.0.0.1",
           fmt::format("--health-port={}", health_port())});
    } else {
      command.environment["AGONES_SDK_GRPC_PORT"] = std::to_string(grpc_port_);
      command.environment["AGONES_SDK_HTTP_PORT"] = std::to_string(http_port());
      if (container.host_port != 0)
        command.environment["GAME_PORT"] = std::to_string(container.host_port);
    }
    return std::make_unique<LocalContainer>(owner_, command, std::move(on_exit));
  }

  bool Probe(const std::string& path) override {
    const std::optional<http::Response> response = io::SendToLoopback(health_port(), {"GET", path});
    return response && response->status == 200;
  }

  Future<std::optional<http::Response>> Send(int /*port*/, const http::Request& request) override {
    return io::SendToLoopback(http_port(), request);
  }

 private:
  int http_port() const { return grpc_port_ + 1; }
  int health_port() const { return grpc_port_ + 2; }

  ProcessContainerRuntime& owner_;
  std::string ns_;
  int grpc_port_;
  io::PrivateFolder volume_;
};

std::unique_ptr<fakes::Sandbox> ProcessContainerRuntime::MakeSandbox(
    const fakes::RunnablePod& pod) {
  return std::make_unique<LocalPod>(*this, pod);
}

void ProcessContainerRuntime::Close() {
  closed_ = true;
  closing_.Emit();
}

}  // namespace scrim::scenarios
