#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include <memory>

#include "base/message_stream.h"

namespace scrim::io {

using BeastRequest = boost::beast::http::request<boost::beast::http::string_body>;

bool IsWebSocketUpgrade(const BeastRequest& request);

/// Accepts the upgrade, and sends each of the feed's messages as one text frame until the Handle is
/// dropped. What the client sends is discarded. `on_end` runs if the connection ends first.
Handle ServeFeedOverWebSocket(boost::asio::ip::tcp::socket socket, const BeastRequest& request,
                              std::shared_ptr<MessageStream> feed, Task on_end);

}  // namespace scrim::io
