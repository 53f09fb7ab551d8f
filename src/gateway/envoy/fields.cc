#include "gateway/envoy/fields.h"

#include "xds/resource.h"

namespace scrim::gateway {

void SetField(google::protobuf::Duration* field, Duration duration) {
  field->set_seconds(duration / 1s);
  field->set_nanos(static_cast<std::int32_t>(duration % 1s / 1ns));
}

void SetField(envoy::config::core::v3::Address* field, const HostPort& address) {
  field->mutable_socket_address()->set_address(address.host);
  field->mutable_socket_address()->set_port_value(address.port);
}

void SetField(envoy::extensions::transport_sockets::tls::v3::CommonTlsContext* field,
              const Tls& tls, bool are_paths) {
  const auto set = [are_paths](envoy::config::core::v3::DataSource* source,
                               const std::string& text) {
    if (are_paths) return source->set_filename(text);
    source->set_inline_string(text);
  };
  if (!tls.certificate.empty()) {
    auto& certificate = *field->add_tls_certificates();
    set(certificate.mutable_certificate_chain(), tls.certificate);
    set(certificate.mutable_private_key(), tls.key);
  }
  if (!tls.ca.empty()) set(field->mutable_validation_context()->mutable_trusted_ca(), tls.ca);
}

void SetTls(envoy::config::core::v3::TransportSocket* field,
            const google::protobuf::MessageLite& context) {
  field->set_name("envoy.transport_sockets.tls");
  xds::Pack(context, *field->mutable_typed_config());
}

void SetToAds(envoy::config::core::v3::ConfigSource* field) {
  field->mutable_ads();
  field->set_resource_api_version(envoy::config::core::v3::V3);
}

}  // namespace scrim::gateway
