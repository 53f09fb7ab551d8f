#pragma once

#include "apiserver/admission.h"
#include "apiserver/authenticator.h"
#include "apiserver/endpoint.h"

namespace scrim::apiserver {

/// Starts something once the server exists. Until all are done, the server is not ready.
struct PostStartHook {
  std::string name;
  Task start;
  std::function<bool()> done;
};

/// A Config that has passed validation, with its defaults.
struct CompletedConfig {
  kube::Api* api = nullptr;
  Verifier verify;
  Groups groups;
  std::vector<AdmissionHook> admission;
  std::vector<PostStartHook> hooks;
};

/// What a Server is assembled from.
struct Config {
  kube::Api* api = nullptr;  // For authentication and authorization. It outlives the server.
  Verifier verify;           // VerifyClient unless it is set.
  std::vector<Endpoint> endpoints;
  std::vector<AdmissionHook> admission;
  std::vector<PostStartHook> hooks;

  /// Fails with every problem, one a line.
  Result<CompletedConfig> Complete() const;
};

}  // namespace scrim::apiserver
