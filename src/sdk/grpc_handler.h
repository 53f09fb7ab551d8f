#pragma once

#include "base/rpc.h"
#include "sdk/sdk_service.h"

namespace scrim::sdk {

/// Serves the SDK over gRPC, under the current service names and that of 2018.
class GrpcHandler final : public rpc::Handler {
 public:
  explicit GrpcHandler(SdkService& service) : service_(service) {}

  std::optional<Requests> Find(std::string_view method) const override;
  Future<rpc::StatusOr<rpc::Reply>> Serve(std::string_view method, std::string_view message,
                                          const StringMap& metadata) override;

 private:
  SdkService& service_;
};

}  // namespace scrim::sdk
