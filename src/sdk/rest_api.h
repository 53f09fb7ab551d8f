#pragma once

#include "base/http.h"
#include "sdk/service.h"

namespace scrim::sdk {

/// The SDK as JSON over HTTP, with the routes, spelling and status codes of Agones.
class RestApi final : public http::Handler {
 public:
  RestApi(Service& service, Dialect dialect) : service_(service), dialect_(dialect) {}

  Handle Serve(const http::Request& request, Respond respond) override;
  bool TakePart(std::string_view path, const std::string& body) override;

 private:
  /// A request, decoded.
  struct Call {
    const Rpc* rpc = nullptr;
    std::unique_ptr<Message> message;
  };

  static rpc::Outcome<Call> Route(const http::Request& request);
  static rpc::Outcome<Call> ReadCall(const Rpc& rpc, const std::optional<std::string>& name,
                                     const http::Request& request);
  static rpc::Outcome<Call> ReadPings(const std::string& body);

  Service& service_;
  Dialect dialect_;
};

}  // namespace scrim::sdk
