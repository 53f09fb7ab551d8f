#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scrim::inline base {

/// An IPv4 or IPv6 address. `::ffff:1.2.3.4` and `1.2.3.4` are the same one.
class IpAddress {
 public:
  /// Takes the standard forms only: no zone, no brackets, no leading zeros.
  static std::optional<IpAddress> Parse(std::string_view text);

  bool IsV4() const;

  /// Whether it leads to this machine or its link: loopback, unspecified or link-local.
  bool IsLocal() const;

  /// The canonical spelling.
  std::string ToString() const;

  auto operator<=>(const IpAddress&) const = default;

 private:
  friend class IpRange;
  std::array<std::uint8_t, 16> bytes_{};
};

class IpRange {
 public:
  /// CIDR notation, or a single address.
  static std::optional<IpRange> Parse(std::string_view text);

  /// An IPv6 range never holds an IPv4 address.
  bool Contains(const IpAddress& address) const;

 private:
  IpAddress base_;
  int prefix_bits_ = 0;  // Of 128, for both families.
};

struct HostPort {
  std::string host;
  int port = 0;

  /// `host:port` or `[v6]:port`, with a port from 0 to 65535. An IP address becomes canonical.
  static std::optional<HostPort> Parse(std::string_view text);
  std::string ToString() const;

  auto operator<=>(const HostPort&) const = default;
};

}  // namespace scrim::inline base
