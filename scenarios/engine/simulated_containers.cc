#include "scenarios/engine/simulated_containers.h"

#include "app/sidecar/sidecar.h"
#include "fakes/runtime/memory_files.h"

namespace scrim::scenarios {
namespace {

class SidecarProcess final : public fakes::RunningContainer {
 public:
  SidecarProcess(Runtime& runtime, fakes::SimulatedProcess::Writer log, fakes::FakePorts& ports,
                 Files& files, kube::Api& api, const fakes::Container& container,
                 const fakes::Sandbox::OnExit& on_exit)
      : process_(runtime, std::move(log)) {
    process_.OnExit([this, on_exit] { on_exit(*process_.outcome() ? 0 : 1); });
    app::SidecarOptions options;
    Flags flags("scrim-sidecar", "");
    options.AddTo(flags);
    Result<void> valid =
        flags.Parse(container.arguments, container.environment).and_then([&options](const auto&) {
          return options.Check();
        });
    if (!valid) {
      process_.Exit(std::move(valid));
      return;
    }
    sidecar_.emplace(app::Sidecar::Parts{process_.env(), process_, ports, files, &api}, options);
  }

  void Terminate() override { process_.Terminate(); }

 private:
  fakes::SimulatedProcess process_;
  std::optional<app::Sidecar> sidecar_;
};

}  // namespace

class SimulatedContainers::SimulatedPod final : public fakes::Sandbox {
 public:
  SimulatedPod(SimulatedContainers& owner, const fakes::RunnablePod& pod)
      : owner_(owner),
        key_(pod.meta.key),
        uid_(pod.meta.uid),
        game_container_(pod.game_container) {}

  std::unique_ptr<fakes::RunningContainer> Start(const fakes::Container& container, bool resumed,
                                                 OnExit on_exit) override {
    if (container.name == model::kSidecarContainer) {
      return std::make_unique<SidecarProcess>(owner_.runtime_,
                                              owner_.trace_.LogOf("sidecar/" + key_.name), ports_,
                                              volume_, owner_.api_(), container, on_exit);
    }
    if (container.name != game_container_)
      return fakes::RunIdly(owner_.runtime_, std::move(on_exit));
    const auto found = owner_.scripts_.find(container.image);
    fakes::GameScript script = found != owner_.scripts_.end() ? found->second : fakes::GameScript();
    script.never_ready |= resumed && owner_.were_ready_.contains(key_);
    const auto port = static_cast<int>(
        ParseInt(ValueOf(container.environment, "AGONES_SDK_HTTP_PORT")).value_or(9358));
    const Task on_ready = [this, port] { Report(port, {"POST", "/ready"}, true); };
    return std::make_unique<fakes::Game>(owner_.runtime_, ports_, container, script, on_ready,
                                         std::move(on_exit));
  }

  std::optional<http::Response> Send(int port, const http::Request& request) override {
    if (port == model::kSidecarHealthPort) return ports_.Send(port, request);
    auto response = std::make_shared<std::optional<http::Response>>();
    Call(port, request,
         [response](std::optional<http::Response> given) { *response = std::move(given); });
    return *response;
  }

  void Call(int port, const http::Request& request,
            const fakes::FakePorts::OnResponse& done) override {
    auto over = std::make_shared<bool>(false);
    ports_.Call(port, request, [=, this](std::optional<http::Response> response) {
      *over = true;
      if (response && response->status == 200) Report(port, request, true);
      done(std::move(response));
    });
    if (!*over) Report(port, request, false);
  }

 private:
  void Report(int port, const http::Request& request, bool acknowledged) {
    const auto get_server = [this, port] {
      const auto response = ports_.Send(port, {"GET", "/gameserver"});
      return ParseJson(response ? response->body : "").value_or(Json());
    };
    owner_.sdk_calls_.Emit({key_, uid_, request, acknowledged, get_server});
  }

  SimulatedContainers& owner_;
  kube::Key key_;
  std::string uid_;
  std::string game_container_;
  fakes::MemoryFiles volume_;  // It outlasts each container.
  fakes::FakePorts ports_;
};

std::unique_ptr<fakes::Sandbox> SimulatedContainers::MakeSandbox(const fakes::RunnablePod& pod) {
  return std::make_unique<SimulatedPod>(*this, pod);
}

}  // namespace scrim::scenarios
