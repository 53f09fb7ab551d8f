#pragma once

#include <functional>
#include <memory>

#include "base/log.h"
#include "base/tls.h"
#include "io/loop/asio_loop.h"
#include "xds/sink.h"

namespace scrim::io {

using OnAdsStream = std::function<void(std::unique_ptr<xds::Sink>)>;

/// Serves the gRPC side of ADS without parsing the messages. `on_stream` runs on the loop, for each
/// stream of either variant. Dropping the Handle closes every connection, and the Sinks are
/// notified later.
///
/// `address` is `IP:PORT`, or `unix:PATH` for a socket that only this user can connect to. With a
/// certificate it speaks only TLS, and with a CA too, only to clients of that CA.
Result<Handle> ServeAds(AsioLoop& loop, const std::string& address, const Tls& tls,
                        OnAdsStream on_stream);

/// gRPC logs from its own threads until exit, so `log` must be thread-safe and live that long.
void SendGrpcLogsTo(Log& log);

}  // namespace scrim::io
