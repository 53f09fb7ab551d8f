#include "io/grpc/ads_server.h"

#include <grpc/support/log.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/stat.h>

#include "io/grpc/ads_call.h"

namespace scrim::io {
namespace {

constexpr std::string_view kUnixScheme = "unix:";
const std::string kService = "/envoy.service.discovery.v3.AggregatedDiscoveryService/";

class AdsService final : public grpc::CallbackGenericService {
 public:
  AdsService(AsioLoop& loop, OnAdsStream on_stream)
      : loop_(loop), on_stream_(std::make_shared<OnAdsStream>(std::move(on_stream))) {}

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override {
    const bool delta = context->method() == kService + "DeltaAggregatedResources";
    if (!delta && context->method() != kService + "StreamAggregatedResources")
      return CallbackGenericService::CreateReactor(context);
    const std::shared_ptr<AdsCall> call = AdsCall::Make(loop_, *context);
    loop_.Post([call, delta, weak = std::weak_ptr(on_stream_)] {
      if (const auto on_stream = weak.lock())
        (*on_stream)(
            AdsCall::SinkOf(call, delta ? xds::Variant::kDelta : xds::Variant::kStateOfTheWorld));
    });
    return call.get();
  }

 private:
  AsioLoop& loop_;
  std::shared_ptr<OnAdsStream> on_stream_;
};

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const Tls& tls) {
  if (tls.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                     : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.ca;
  options.pem_key_cert_pairs.push_back({tls.key, tls.certificate});
  return grpc::SslServerCredentials(options);
}

struct AdsServer : NonCopyable {
  AdsServer(AsioLoop& loop, OnAdsStream on_stream) : service(loop, std::move(on_stream)) {}
  ~AdsServer() {
    if (server != nullptr) server->Shutdown(std::chrono::system_clock::now() + 200ms);
  }

  AdsService service;
  std::unique_ptr<grpc::Server> server;
};

}  // namespace

Result<Handle> ServeAds(AsioLoop& loop, const std::string& address, const Tls& tls,
                        OnAdsStream on_stream) {
  auto state = std::make_shared<AdsServer>(loop, std::move(on_stream));

  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, CredentialsFor(tls));
  builder.RegisterCallbackGenericService(&state->service);
  builder.SetMaxReceiveMessageSize(32 << 20);
  // Otherwise a second server could bind the same port, and take half of the clients unnoticed.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 100);
  // A stream may be silent for hours, so both sides need pings to notice a peer that is gone.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1000);
  state->server = builder.BuildAndStart();
  const bool is_socket = address.starts_with(kUnixScheme);
  if (state->server == nullptr) {
    return Fail("cannot listen on {}: {}", address,
                is_socket ? "its folder is missing or read-only, or another kind of file is there"
                          : "it is in use, or not this machine's");
  }
  if (is_socket && chmod(address.substr(kUnixScheme.size()).c_str(), 0600) != 0)
    return Fail("cannot make {} private", address);
  return Handle(std::move(state));
}

void SendGrpcLogsTo(Log& log) {
  static Log* destination = nullptr;
  destination = &log;
  gpr_set_log_function([](gpr_log_func_args* entry) {
    destination->Write(
        entry->severity == GPR_LOG_SEVERITY_ERROR ? Severity::kWarning : Severity::kInfo,
        fmt::format("gRPC: {}", entry->message));
  });
}

}  // namespace scrim::io
