#include "sdk/grpc_handler.h"

#include <array>

namespace scrim::sdk {
namespace {

struct Method {
  std::string path;
  const Rpc* rpc = nullptr;
  ProtocolVersion protocol = ProtocolVersion::kCurrent;
};

/// Null if there is none. Health, which is called most, comes first.
const Method* FindMethod(std::string_view path) {
  static const std::vector<Method> kMethods = [] {
    constexpr std::array kPackages{"agones.dev.sdk", "agones.dev.sdk.beta", "agones.dev.sdk.alpha"};
    std::vector<Method> methods;
    for (const Rpc& rpc : AllRpcs()) {
      const std::string name =
          fmt::format("{}.SDK/{}", kPackages[static_cast<std::size_t>(rpc.stage)], rpc.name);
      methods.push_back({"/" + name, &rpc});
      if (rpc.stage == Rpc::FeatureStage::kStable)
        methods.push_back({"/stable." + name, &rpc, ProtocolVersion::kLegacy});
    }
    return methods;
  }();
  const auto found = std::ranges::find(kMethods, path, &Method::path);
  return found == kMethods.end() ? nullptr : &*found;
}

}  // namespace

std::optional<rpc::Handler::Requests> GrpcHandler::Find(std::string_view method) const {
  const Method* found = FindMethod(method);
  if (found == nullptr) return std::nullopt;
  return found->rpc->call_type == Rpc::CallType::kHealth ? Requests::kAnyNumber : Requests::kOne;
}

Future<rpc::StatusOr<rpc::Reply>> GrpcHandler::Serve(std::string_view method,
                                                     std::string_view message,
                                                     const StringMap& /*metadata*/) {
  const auto& [path, rpc, protocol] = *FindMethod(method);
  const Encoding encoding{WireFormat::kProtobuf, protocol};
  if (message.empty()) return service_.Call(*rpc, *rpc->request_prototype, encoding);
  const std::unique_ptr<Message> request(rpc->request_prototype->New());
  if (request->ParseFromArray(message.data(), static_cast<int>(message.size())))
    return service_.Call(*rpc, *request, encoding);
  return rpc::Refuse(rpc::Code::kInternal, "the request is not a {}", request->GetTypeName());
}

}  // namespace scrim::sdk
