#pragma once

#include <cstdint>
#include <string>

#include "app/process/log_level.h"
#include "base/flags.h"
#include "base/log.h"
#include "kube/resource.h"
#include "model/feature_gates.h"
#include "model/game_server.h"

namespace scrim::app {

/// The flags and variables of `scrim-sidecar`, which are those of Agones's SDK server.
struct SidecarOptions {
  static constexpr int kLegacyGrpcPort = 59357;
  static constexpr int kLegacyHttpPort = 59358;

  std::string address = "localhost";
  std::int64_t grpc_port = model::SdkServer::kDefaultGrpcPort;
  std::int64_t http_port = model::SdkServer::kDefaultHttpPort;
  bool legacy_ports = false;
  model::FeatureGates gates;
  std::string log_level = "Info";
  std::int64_t delay_seconds = 0;

  kube::Key server;
  std::string kubeconfig;
  std::string health_address;  // Empty for every interface.
  std::int64_t health_port = 8080;
  Duration batch_period = 500ms;
  bool graceful_termination = true;
  /// A Pod's /dev/shm survives container restarts, and exists whichever controller made the Pod.
  std::string journal_folder = "/dev/shm";

  bool local = false;
  std::string file;
  Strings test;
  std::string sdk_name;
  std::int64_t timeout_seconds = 0;

  bool in_cluster() const { return !local && test.empty(); }

  void AddTo(Flags& flags);

  /// Fails with every problem, one a line.
  Result<void> Check() const;

  /// Warns of each flag that was given and that this mode does not use. They are not errors, since
  /// Agones accepts them, and a variable such as FILE may be meant for another program.
  void WarnOfUnused(const Flags& flags, Log& log) const;
};

}  // namespace scrim::app
