#include "io/loopback/loopback_client.h"

#include <httplib.h>

namespace scrim::io {

std::optional<http::Response> AskLoopback(int port, const http::Request& request,
                                          Duration timeout) {
  httplib::Client client("127.0.0.1", port);
  client.set_connection_timeout(1s);
  client.set_read_timeout(timeout);
  client.set_tcp_nodelay(true);
  httplib::Request sent;
  sent.method = request.method;
  sent.path = request.path;
  sent.body = request.body;
  const httplib::Result answer = client.send(sent);
  if (!answer) return std::nullopt;
  return http::Response{answer->status, answer->body};
}

}  // namespace scrim::io
