#pragma once

#include "base/http.h"
#include "sdk/sdk_service.h"

namespace scrim::sdk {

/// Serves the SDK as JSON over HTTP, with the routes, field names and status codes of Agones.
class RestHandler final : public http::Handler {
 public:
  RestHandler(SdkService& service, ProtocolVersion protocol)
      : service_(service), protocol_(protocol) {}

  Future<http::Response> Serve(const http::Request& request) override;
  bool ConsumeBodyChunk(std::string_view path, const std::string& body) override;

 private:
  struct DecodedCall {
    const Rpc* rpc = nullptr;
    std::unique_ptr<Message> message;
  };

  static rpc::StatusOr<DecodedCall> DecodeRequest(const http::Request& request);
  static rpc::StatusOr<DecodedCall> ReadCall(const Rpc& rpc, const std::optional<std::string>& name,
                                             const http::Request& request);
  static rpc::StatusOr<DecodedCall> ReadPings(const std::string& body);

  SdkService& service_;
  ProtocolVersion protocol_;
};

}  // namespace scrim::sdk
