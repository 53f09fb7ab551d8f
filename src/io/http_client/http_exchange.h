#pragma once

#include <boost/asio/ssl/context.hpp>

#include "base/http_client.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

struct ExchangeReply {
  http::Response response;
  std::string location;
};

/// Sends one request on a new connection, to the first of the addresses that accepts it, and reads
/// the reply. An empty body makes it a GET. `tls` is null for plain HTTP.
Future<Result<ExchangeReply>> Exchange(AsioLoop& loop, const http::JsonPost& post,
                                       const Strings& addresses,
                                       std::shared_ptr<boost::asio::ssl::context> tls);

}  // namespace scrim::io
