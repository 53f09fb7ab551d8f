#include "io/loopback/loopback_client.h"

#include <httplib.h>

namespace scrim::io {
namespace {

httplib::Result Send(httplib::Client& client, const http::Request& request, Duration timeout,
                     httplib::Headers headers = {}) {
  client.set_connection_timeout(1s);
  client.set_read_timeout(timeout);
  httplib::Request sent;
  sent.method = request.method;
  sent.path = request.path;
  sent.headers = std::move(headers);
  sent.body = request.body;
  return client.send(sent);
}

}  // namespace

std::optional<http::Response> SendToLoopback(int port, const http::Request& request,
                                             Duration timeout) {
  httplib::Client client("127.0.0.1", port);
  client.set_tcp_nodelay(true);
  const httplib::Result response = Send(client, request, timeout);
  if (!response) return std::nullopt;
  return http::Response{response->status, response->body};
}

std::optional<http::Response> SendToUnixSocket(const std::string& path,
                                               const http::Request& request) {
  httplib::Client client(path, 80);
  client.set_address_family(AF_UNIX);
  const httplib::Result response = Send(client, request, 1s, {{"Host", "localhost"}});
  if (response.error() == httplib::Error::Connection) return std::nullopt;
  return response ? http::Response{response->status, response->body} : http::Response{504};
}

}  // namespace scrim::io
