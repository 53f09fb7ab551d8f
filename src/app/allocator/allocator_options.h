#pragma once

#include "base/tls.h"
#include "model/feature_gates.h"

namespace scrim::app {

/// The flags of `scrim-allocator`. Where Agones's allocator has one, it has the same name.
struct AllocatorOptions {
  static constexpr std::int64_t kPortOff = -1;

  std::string bind_address = "0.0.0.0";
  std::int64_t http_port = kPortOff;
  std::int64_t grpc_port = kPortOff;
  bool disable_mtls = false;
  bool disable_tls = false;
  std::string tls_folder = "/home/allocator/tls";
  std::string client_ca_folder = "/home/allocator/client-ca";
  std::int64_t unallocated_status = 429;
  model::FeatureGates gates;
  HostPort probe_address{"0.0.0.0", 8080};
  Duration shutdown_delay{};

  void AddTo(Flags& flags);

  /// Fails with every problem, one a line.
  Result<void> Check() const;
};

struct AllocatorCertificates {
  Tls tls;                // Empty with `--disable-tls`, and without a CA with `--disable-mtls`.
  Strings skipped_files;  // In the folder of client CAs, each with its problem.

  /// Fails unless at least one client CA can be read, since none would mean no check.
  static Result<AllocatorCertificates> Load(const AllocatorOptions& options, Files& files);
};

}  // namespace scrim::app
