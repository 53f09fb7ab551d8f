#pragma once

#include "apiserver/admission_handler.h"
#include "apiserver/authenticator.h"
#include "apiserver/served_resource.h"

namespace scrim::apiserver {

/// Starts something once the server exists. The server is ready when every hook is done.
struct PostStartHook {
  std::string name;
  Task start;
  std::function<bool()> done;
};

/// A ServerConfig that has passed validation, with its defaults.
struct CompletedServerConfig {
  kube::Api* api = nullptr;
  CertificateVerifier verify;
  ResourcesByGroupVersion groups;
  std::vector<AdmissionHook> admission;
  std::vector<PostStartHook> hooks;
};

struct ServerConfig {
  kube::Api* api = nullptr;    // For authentication and authorization. It outlives the server.
  CertificateVerifier verify;  // VerifyClient unless it is set.
  std::vector<ServedResource> resources;
  std::vector<AdmissionHook> admission;
  std::vector<PostStartHook> hooks;

  /// Fails with every problem, one a line.
  Result<CompletedServerConfig> Complete() const;
};

}  // namespace scrim::apiserver
