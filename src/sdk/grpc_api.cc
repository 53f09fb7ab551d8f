#include "sdk/grpc_api.h"

#include <array>

namespace scrim::sdk {
namespace {

struct Method {
  const Rpc* rpc = nullptr;
  Dialect dialect = Dialect::kCurrent;
};

const std::map<std::string, Method, std::less<>>& Methods() {
  static const auto kMethods = [] {
    constexpr std::array kPackages{"agones.dev.sdk", "agones.dev.sdk.beta", "agones.dev.sdk.alpha"};
    std::map<std::string, Method, std::less<>> methods;
    for (const Rpc& rpc : AllRpcs()) {
      const std::string name =
          fmt::format("{}.SDK/{}", kPackages[static_cast<std::size_t>(rpc.stage)], rpc.name);
      methods["/" + name] = {&rpc};
      if (rpc.stage == Rpc::Stage::kStable) methods["/stable." + name] = {&rpc, Dialect::kLegacy};
    }
    return methods;
  }();
  return kMethods;
}

}  // namespace

std::optional<rpc::Handler::Requests> GrpcApi::Find(std::string_view method) const {
  const auto found = Methods().find(method);
  if (found == Methods().end()) return std::nullopt;
  return found->second.rpc->kind == Rpc::Kind::kHealth ? Requests::kAnyNumber : Requests::kOne;
}

Handle GrpcApi::Serve(std::string_view method, std::string_view message, rpc::Respond respond) {
  const auto [rpc, dialect] = Methods().find(method)->second;
  const std::unique_ptr<Message> request(rpc->request->New());
  if (request->ParseFromArray(message.data(), static_cast<int>(message.size())))
    return service_.Call(*rpc, *request, {Format::kProtobuf, dialect}, std::move(respond));
  respond(rpc::Refuse(rpc::Code::kInternal, "the request is not a {}", request->GetTypeName()));
  return {};
}

}  // namespace scrim::sdk
