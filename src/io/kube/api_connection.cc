#include "io/kube/api_connection.h"

#include <fcntl.h>
#include <httplib.h>
#include <poll.h>

namespace scrim::io {
namespace {

constexpr std::size_t kMaxReplyBytes = std::size_t{512} << 20;

/// Why this thread's last handshake did not trust the server.
thread_local const char* verification_error = nullptr;

template <typename Visit>
void ForEachCertificate(const std::string& pem, Visit visit) {
  BIO* input = BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size()));
  while (X509* certificate = PEM_read_bio_X509(input, nullptr, nullptr, nullptr)) {
    visit(certificate);
    X509_free(certificate);
  }
  BIO_free(input);
  ERR_clear_error();
}

// cpp-httplib's own check would trust the system's CAs beside the cluster's, so OpenSSL does it.
void ConfigureServerVerification(SSL_CTX* context, const std::string& ca, const std::string& name) {
  if (ca.empty()) SSL_CTX_set_default_verify_paths(context);
  ForEachCertificate(
      ca, [&](X509* root) { X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root); });
  X509_VERIFY_PARAM* parameters = SSL_CTX_get0_param(context);
  X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
  if (X509_VERIFY_PARAM_set1_ip_asc(parameters, name.c_str()) != 1)
    X509_VERIFY_PARAM_set1_host(parameters, name.c_str(), name.size());
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int trusted, X509_STORE_CTX* store) {
    if (trusted == 0)
      verification_error = X509_verify_cert_error_string(X509_STORE_CTX_get_error(store));
    return trusted;
  });
}

void UseClientCertificate(SSL_CTX* context, const Tls& tls) {
  ForEachCertificate(tls.certificate, [context, first = true](X509* certificate) mutable {
    if (first) {
      SSL_CTX_use_certificate(context, certificate);
    } else {
      SSL_CTX_add1_chain_cert(context, certificate);
    }
    first = false;
  });
  BIO* input = BIO_new_mem_buf(tls.key.data(), static_cast<int>(tls.key.size()));
  EVP_PKEY* key = PEM_read_bio_PrivateKey(input, nullptr, nullptr, nullptr);
  SSL_CTX_use_PrivateKey(context, key);
  EVP_PKEY_free(key);
  BIO_free(input);
}

std::string DescribeHttpError(httplib::Error error) {
  if (verification_error != nullptr)
    return fmt::format(
        "its certificate is not trusted ({}); check certificate-authority and server",
        verification_error);
  if (error == httplib::Error::Connection || error == httplib::Error::ConnectionTimeout)
    return "cannot connect";
  if (error == httplib::Error::SSLConnection) return "the TLS handshake failed";
  return "the connection broke";
}

httplib::Headers HeadersFor(const HttpRequest& request, const ClusterConfig& config,
                            const ClientIdentity& identity) {
  // Compression would hold the events of a watch back.
  httplib::Headers headers{
      {"Accept", "application/json"},
      {"Accept-Encoding", "identity"},
      {"User-Agent", fmt::format("{}/{}", program_invocation_short_name, Version())},
      {"Host", config.address.ToString()}};
  if (!request.content_type.empty()) headers.emplace("Content-Type", request.content_type);
  if (!identity.token.empty() && config.tls)
    headers.emplace("Authorization", "Bearer " + identity.token);
  if (!config.impersonated_user.empty())
    headers.emplace("Impersonate-User", config.impersonated_user);
  for (const std::string& group : config.impersonated_groups)
    headers.emplace("Impersonate-Group", group);
  return headers;
}

}  // namespace

ApiConnection::ApiConnection(const ClusterConfig& config, CredentialProvider& credentials)
    : config_(config), credentials_(credentials) {}
ApiConnection::~ApiConnection() = default;

void ApiConnection::Open(const Tls& tls) {
  const HostPort& address = config_.address;
  if (config_.tls) {
    auto secure = std::make_unique<httplib::SSLClient>(address.host, address.port);
    SSL_CTX_set_min_proto_version(secure->ssl_context(), TLS1_2_VERSION);
    secure->enable_server_certificate_verification(false);
    if (!config_.skip_verification)
      ConfigureServerVerification(secure->ssl_context(), tls.ca,
                                  config_.server_name.empty() ? address.host : config_.server_name);
    if (!tls.key.empty()) UseClientCertificate(secure->ssl_context(), tls);
    client_ = std::move(secure);
  } else {
    client_ = std::make_unique<httplib::ClientImpl>(address.host, address.port);
  }
  tls_ = tls;
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->set_url_encode(false);
  client_->set_connection_timeout(10s);
  client_->set_read_timeout(1h);
  client_->set_write_timeout(1min);
  client_->set_socket_options([this](int socket) { ConfigureAndTrackSocket(socket); });
}

// Keeps a duplicate of the socket for Abort, since cpp-httplib's stop() blocks during a connect.
void ApiConnection::ConfigureAndTrackSocket(int socket) {
  const auto set = [socket](int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof(value));
  };
  // The local port may be one that we will listen on later, such as a legacy port of the SDK.
  set(SOL_SOCKET, SO_REUSEADDR, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 15);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
  const std::lock_guard lock(mutex_);
  socket_.emplace(fcntl(socket, F_DUPFD_CLOEXEC, 0));
  if (aborted_) shutdown(socket, SHUT_RDWR);
}

void ApiConnection::Abort() {
  const std::lock_guard lock(mutex_);
  aborted_ = true;
  if (socket_) shutdown(socket_->get(), SHUT_RDWR);
}

bool ApiConnection::aborted() {
  const std::lock_guard lock(mutex_);
  return aborted_;
}

// Between replies a server sends only its TLS close notification, which cpp-httplib mistakes for a
// sign that the connection is alive.
bool ApiConnection::ClosedByServer() {
  const std::lock_guard lock(mutex_);
  pollfd idle{.fd = socket_ ? socket_->get() : -1, .events = POLLIN};
  return poll(&idle, 1, 0) > 0;
}

Result<HttpReply> ApiConnection::RoundTrip(const HttpRequest& request,
                                           const BodyReceiver& receiver) {
  ASSIGN_OR_RETURN(const ClientIdentity identity, credentials_.Get());
  if (ClosedByServer()) client_.reset();
  const bool reused = client_ != nullptr && client_->is_socket_open() != 0;
  bool body_started = false;
  const BodyReceiver tracking_receiver = [&](std::string_view piece) {
    body_started = true;
    return receiver(piece);
  };
  Result<HttpReply> reply = Attempt(request, identity, receiver ? tracking_receiver : nullptr);
  // A reused connection may have closed just now, or a load balancer may have dropped it.
  if (!reply && reused && request.repeatable && !body_started)
    reply = Attempt(request, identity, receiver);
  if (!reply || reply->status != 401) return reply;
  credentials_.Reject(identity);
  ASSIGN_OR_RETURN(const ClientIdentity renewed, credentials_.Get());
  return renewed == identity ? reply : Attempt(request, renewed, receiver);
}

Result<HttpReply> ApiConnection::Attempt(const HttpRequest& request, const ClientIdentity& identity,
                                         const BodyReceiver& receiver) {
  if (aborted()) return Fail("the request was given up");
  if (client_ == nullptr || tls_ != identity.tls) Open(identity.tls);
  HttpReply reply;
  httplib::Request message;
  message.method = request.method;
  message.path = config_.path_prefix + request.target;
  message.headers = HeadersFor(request, config_, identity);
  message.body = request.body;
  message.response_handler = [&](const httplib::Response& head) {
    return !receiver || head.status != 200 || receiver("");
  };
  httplib::Response response;
  message.content_receiver = [&](const char* data, std::size_t size, std::uint64_t /*offset*/,
                                 std::uint64_t /*total*/) {
    if (receiver && response.status == 200) return receiver({data, size});
    return reply.body.append(data, size).size() <= kMaxReplyBytes;
  };
  verification_error = nullptr;
  ERR_clear_error();
  if (httplib::Error error = httplib::Error::Success; !client_->send(message, response, error)) {
    return Fail("the API server at {}: {}", config_.address.ToString(), DescribeHttpError(error));
  }
  reply.status = response.status;
  if (const auto seconds = ParseInt(response.get_header_value("Retry-After")))
    reply.retry_after = 1s * std::clamp<std::int64_t>(*seconds, 0, 300);
  return reply;
}

}  // namespace scrim::io
