#pragma once

#include <google/protobuf/duration.pb.h>

#include "base/duration.h"
#include "base/ip_address.h"
#include "base/tls.h"
#include "envoy/core.pb.h"
#include "envoy/tls.pb.h"

// Fills the small messages that clusters, listeners and routes share.
namespace scrim::gateway {

void SetField(google::protobuf::Duration* field, Duration duration);
void SetField(envoy::config::core::v3::Address* field, const HostPort& address);
void SetField(envoy::extensions::transport_sockets::tls::v3::CommonTlsContext* field,
              const Tls& tls, bool are_paths);

/// `context` is an UpstreamTlsContext or a DownstreamTlsContext.
void SetTls(envoy::config::core::v3::TransportSocket* field,
            const google::protobuf::MessageLite& context);
void SetToAds(envoy::config::core::v3::ConfigSource* field);

}  // namespace scrim::gateway
