#include "scenarios/simulation/replica.h"

#include "apiserver/responses.h"
#include "fakes/kube/aggregator.h"

namespace scrim::scenarios {
namespace {

/// The admin interface of an Envoy that has no requests under way.
std::optional<http::Response> IdleEnvoyAdmin(const http::Request& /*request*/) {
  return http::Response{200};
}

}  // namespace

Replica::RunningProcess::RunningProcess(Replica& replica)
    : process(replica.context_.runtime, replica.log_) {
  const ReplicaContext& context = replica.context_;
  process.OnExit([&replica] { replica.OnProcessEnded(); });
  if (!replica.deployment_.enabled) {
    allocator.emplace(
        app::AllocatorProcess::Dependencies{process.env(), replica.api_, context.files, process,
                                            replica.listeners_},
        replica.allocator_options_);
    return;
  }
  app::ControllerProcess::Dependencies dependencies{
      {process.env(), replica.api_, nullptr, context.files, fakes::Aggregator::Verify,
       context.network},
      process,
      replica.listeners_};
  if (replica.deployment_.enabled->gateway) {
    nodes.emplace(context.runtime, context.server.store(), context.faults);
    dependencies.controller.nodes = &*nodes;
    dependencies.envoy_admin = IdleEnvoyAdmin;
  }
  program.emplace(dependencies, replica.config_, LeaseIdentity(replica.index_));
}

Replica::Replica(const ReplicaContext& context, const ChartDeployment& deployment, int index,
                 fakes::SimulatedProcess::Writer log)
    : context_(context),
      deployment_(deployment),
      index_(index),
      name_(deployment.ReplicaName(index)),
      config_{context.config},
      allocator_options_{.http_port = kAllocatorPort,
                         .disable_tls = true,
                         .gates = context.config.gameservers.gates,
                         .shutdown_delay = deployment.stop_delay},
      log_(std::move(log)),
      unfaulted_api_(context.runtime, context.server, name_),
      api_(context.runtime, unfaulted_api_, context.faults, name_) {
  if (deployment.enabled) config_.controller.options.enabled = *deployment.enabled;
  config_.options.stop_delay = deployment.stop_delay;
  StartIfAllowed();
}

void Replica::Kill() {
  ++restart_holds_;
  running_.reset();
}

void Replica::Terminate() {
  ++restart_holds_;
  if (running_ == nullptr || terminating()) return;
  Runtime& runtime = context_.runtime;
  running_->sigterm =
      runtime.After(deployment_.pre_stop_sleep, [this] { running_->process.Terminate(); });
  running_->sigkill = runtime.After(deployment_.grace_period, [this] { OnProcessEnded(); });
}

void Replica::Restart() {
  --restart_holds_;
  StartIfAllowed();
}

void Replica::OnProcessEnded() {
  running_.reset();
  StartIfAllowed();
}

void Replica::StartIfAllowed() {
  if (running_ == nullptr && restart_holds_ == 0)
    running_ = std::make_unique<RunningProcess>(*this);
}

bool Replica::IsReady() {
  const int port = config_.options.http_address.port;
  const std::optional<http::Response> response =
      ports().Send(port, {"GET", "/readyz"}).TakeIfReady().value_or(std::nullopt);
  return response && response->status == 200;
}

Future<http::Response> Replica::Serve(const http::Request& request) {
  return ports()
      .Send(config_.options.apiserver_address.port, request)
      .Then<http::Response>([](std::optional<http::Response> response) -> http::Response {
        if (response) return std::move(*response);
        return apiserver::StatusResponse(
            {.message = "the connection to Scrim's API server was reset"});
      });
}

}  // namespace scrim::scenarios
