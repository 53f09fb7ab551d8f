#pragma once

#include <functional>
#include <memory>

#include "base/http.h"
#include "fakes/cluster/runnable_pod.h"

namespace scrim::fakes {

/// Destroying it is SIGKILL.
class RunningContainer : Pinned {
 public:
  virtual ~RunningContainer() = default;

  /// SIGTERM.
  virtual void Terminate() = 0;
};

/// What the containers of one Pod share. It outlives them.
class Sandbox : Pinned {
 public:
  /// Runs later, at most once, and may destroy the container.
  using OnExit = std::function<void(int code)>;

  virtual ~Sandbox() = default;

  /// A `resumed` container was running before the kubelet knew of it, as a restored one was.
  virtual std::unique_ptr<RunningContainer> Start(const Container& container, bool resumed,
                                                  OnExit on_exit) = 0;

  /// Asks one of the sidecar's ports. Nothing if it is closed, or does not answer at once.
  virtual std::optional<http::Response> Send(int port, const http::Request& request) = 0;

  /// The same for a call that may be answered later. `done` runs once, with nothing if the port is
  /// closed or closes first.
  virtual void Call(int port, const http::Request& request,
                    const std::function<void(std::optional<http::Response>)>& done) {
    done(Send(port, request));
  }
};

/// What runs the containers of GameServers' Pods: objects in a simulation, or real processes.
class ContainerRuntime : Pinned {
 public:
  virtual ~ContainerRuntime() = default;

  virtual std::unique_ptr<Sandbox> MakeSandbox(const RunnablePod& pod) = 0;
};

/// For a container that has no program here: it runs until it is told to end.
std::unique_ptr<RunningContainer> RunIdly(Runtime& runtime, Sandbox::OnExit on_exit);

}  // namespace scrim::fakes
