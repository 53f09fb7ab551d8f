#pragma once

namespace scrim::sdk {

/// The protocol of 2018 prefixes keys with `stable.agones.dev/`, and capitalizes the health fields.
enum class ProtocolVersion { kCurrent, kLegacy };

enum class WireFormat { kProtobuf, kJson };

struct Encoding {
  WireFormat format = WireFormat::kProtobuf;
  ProtocolVersion protocol = ProtocolVersion::kCurrent;

  auto operator<=>(const Encoding&) const = default;
};

}  // namespace scrim::sdk
