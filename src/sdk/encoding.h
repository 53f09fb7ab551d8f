#pragma once

namespace scrim::sdk {

/// The protocol of 2018 spells keys `stable.agones.dev/…`, and the health fields with capitals.
enum class Dialect { kCurrent, kLegacy };

enum class Format { kProtobuf, kJson };

struct Encoding {
  Format format = Format::kProtobuf;
  Dialect dialect = Dialect::kCurrent;

  auto operator<=>(const Encoding&) const = default;
};

}  // namespace scrim::sdk
