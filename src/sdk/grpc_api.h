#pragma once

#include "base/rpc.h"
#include "sdk/service.h"

namespace scrim::sdk {

/// The SDK as gRPC, under today's service names and that of 2018.
class GrpcApi final : public rpc::Handler {
 public:
  explicit GrpcApi(Service& service) : service_(service) {}

  std::optional<Requests> Find(std::string_view method) const override;
  Handle Serve(std::string_view method, std::string_view message, rpc::Respond respond) override;

 private:
  Service& service_;
};

}  // namespace scrim::sdk
