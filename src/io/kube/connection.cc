#include "io/kube/connection.h"

#include <fcntl.h>
#include <httplib.h>
#include <poll.h>

namespace scrim::io {
namespace {

constexpr std::size_t kMaxReplyBytes = std::size_t{512} << 20;

/// Why this thread's last handshake did not trust the server.
thread_local const char* distrust = nullptr;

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
void Verify(SSL_CTX* context, const std::string& ca, const std::string& name) {
  if (ca.empty()) SSL_CTX_set_default_verify_paths(context);
  ForEachCertificate(
      ca, [&](X509* root) { X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root); });
  X509_VERIFY_PARAM* parameters = SSL_CTX_get0_param(context);
  X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
  if (X509_VERIFY_PARAM_set1_ip_asc(parameters, name.c_str()) != 1)
    X509_VERIFY_PARAM_set1_host(parameters, name.c_str(), name.size());
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int trusted, X509_STORE_CTX* store) {
    if (trusted == 0) distrust = X509_verify_cert_error_string(X509_STORE_CTX_get_error(store));
    return trusted;
  });
}

void Present(SSL_CTX* context, const Tls& tls) {
  ForEachCertificate(tls.certificate, [context, first = true](X509* certificate) mutable {
    std::exchange(first, false) ? SSL_CTX_use_certificate(context, certificate)
                                : SSL_CTX_add1_chain_cert(context, certificate);
  });
  BIO* input = BIO_new_mem_buf(tls.key.data(), static_cast<int>(tls.key.size()));
  EVP_PKEY* key = PEM_read_bio_PrivateKey(input, nullptr, nullptr, nullptr);
  SSL_CTX_use_PrivateKey(context, key);
  EVP_PKEY_free(key);
  BIO_free(input);
}

std::string Explain(httplib::Error error) {
  if (distrust != nullptr)
    return fmt::format(
        "its certificate is not trusted ({}); check certificate-authority and server", distrust);
  if (error == httplib::Error::Connection || error == httplib::Error::ConnectionTimeout)
    return "cannot connect";
  if (error == httplib::Error::SSLConnection) return "the TLS handshake failed";
  return "the connection broke";
}

httplib::Headers HeadersFor(const HttpRequest& request, const ClusterConfig& config,
                            const Identity& identity) {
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

Connection::Connection(const ClusterConfig& config, Credentials& credentials)
    : config_(config), credentials_(credentials) {}
Connection::~Connection() = default;

void Connection::Open(const Tls& tls) {
  const HostPort& address = config_.address;
  if (config_.tls) {
    auto secure = std::make_unique<httplib::SSLClient>(address.host, address.port);
    SSL_CTX_set_min_proto_version(secure->ssl_context(), TLS1_2_VERSION);
    secure->enable_server_certificate_verification(false);
    if (!config_.skip_verification)
      Verify(secure->ssl_context(), tls.ca,
             config_.server_name.empty() ? address.host : config_.server_name);
    if (!tls.key.empty()) Present(secure->ssl_context(), tls);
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
  client_->set_socket_options([this](int socket) { Adopt(socket); });
}

// The library's own way to stop a call blocks for as long as that call is connecting.
void Connection::Adopt(int socket) {
  const auto set = [socket](int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof(value));
  };
  // The kernel may give it a port that we have yet to listen on, such as a legacy one of the SDK.
  set(SOL_SOCKET, SO_REUSEADDR, 1);
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 15);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
  set(IPPROTO_TCP, TCP_KEEPCNT, 3);
  const std::lock_guard lock(mutex_);
  socket_.emplace(fcntl(socket, F_DUPFD_CLOEXEC, 0));
  if (aborted_) shutdown(socket, SHUT_RDWR);
}

void Connection::Abort() {
  const std::lock_guard lock(mutex_);
  aborted_ = true;
  if (socket_) shutdown(socket_->get(), SHUT_RDWR);
}

bool Connection::aborted() {
  const std::lock_guard lock(mutex_);
  return aborted_;
}

// A server sends nothing between replies but its goodbye, which the library takes for a sign of
// life.
bool Connection::ClosedByServer() {
  const std::lock_guard lock(mutex_);
  pollfd idle{.fd = socket_ ? socket_->get() : -1, .events = POLLIN};
  return poll(&idle, 1, 0) > 0;
}

Result<HttpReply> Connection::Exchange(const HttpRequest& request, const Receiver& receiver) {
  ASSIGN_OR_RETURN(const Identity identity, credentials_.Get());
  if (ClosedByServer()) client_.reset();
  const bool reused = client_ != nullptr && client_->is_socket_open() != 0;
  bool begun = false;
  const Receiver noting = [&](std::string_view piece) {
    begun = true;
    return receiver(piece);
  };
  Result<HttpReply> reply = Attempt(request, identity, receiver ? noting : nullptr);
  // It may also have closed just now, or a load balancer may have forgotten it.
  if (!reply && reused && request.repeatable && !begun)
    reply = Attempt(request, identity, receiver);
  if (!reply || reply->status != 401) return reply;
  credentials_.Reject(identity);
  ASSIGN_OR_RETURN(const Identity renewed, credentials_.Get());
  return renewed == identity ? reply : Attempt(request, renewed, receiver);
}

Result<HttpReply> Connection::Attempt(const HttpRequest& request, const Identity& identity,
                                      const Receiver& receiver) {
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
  distrust = nullptr;
  ERR_clear_error();
  if (httplib::Error error = httplib::Error::Success; !client_->send(message, response, error)) {
    return Fail("the API server at {}: {}", config_.address.ToString(), Explain(error));
  }
  reply.status = response.status;
  if (const auto seconds = ParseInt(response.get_header_value("Retry-After")))
    reply.retry_after = 1s * std::clamp<std::int64_t>(*seconds, 0, 300);
  return reply;
}

}  // namespace scrim::io
