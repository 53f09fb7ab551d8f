#include "base/ip_address.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace scrim::inline base {
namespace {

constexpr std::array<std::uint8_t, 12> kV4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

bool LooksLikeV6(std::string_view text) { return text.find(':') != std::string_view::npos; }

}  // namespace

std::optional<IpAddress> IpAddress::Parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string terminated(text);
  IpAddress address;
  std::ranges::copy(kV4Prefix, address.bytes_.begin());
  const int parsed = LooksLikeV6(text)
                         ? inet_pton(AF_INET6, terminated.c_str(), address.bytes_.data())
                         : inet_pton(AF_INET, terminated.c_str(), &address.bytes_[12]);
  if (parsed != 1) return std::nullopt;
  return address;
}

bool IpAddress::IsV4() const {
  return std::equal(kV4Prefix.begin(), kV4Prefix.end(), bytes_.begin());
}

bool IpAddress::IsLocal() const {
  if (IsV4())
    return bytes_[12] == 127 || bytes_[12] == 0 || (bytes_[12] == 169 && bytes_[13] == 254);
  if (bytes_[0] == 0xfe && (bytes_[1] & 0xc0) == 0x80) return true;
  return std::count(bytes_.begin(), bytes_.end() - 1, 0) == 15 && bytes_[15] <= 1;
}

std::string IpAddress::ToString() const {
  if (IsV4()) return fmt::format("{}.{}.{}.{}", bytes_[12], bytes_[13], bytes_[14], bytes_[15]);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, bytes_.data(), text.data(), text.size());
}

std::optional<IpRange> IpRange::Parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto base = IpAddress::Parse(text.substr(0, slash));
  const int width = LooksLikeV6(text) ? 128 : 32;
  const auto bits = slash == std::string_view::npos ? width : ParseInt(text.substr(slash + 1));
  if (!base || !bits || *bits < 0 || *bits > width) return std::nullopt;
  IpRange range;
  range.base_ = *base;
  range.prefix_bits_ = static_cast<int>(*bits) + 128 - width;
  return range;
}

bool IpRange::Contains(const IpAddress& address) const {
  if (address.IsV4() != base_.IsV4()) return false;
  for (int bit = 0; bit < prefix_bits_; ++bit) {
    if (((address.bytes_[bit / 8] ^ base_.bytes_[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

std::optional<HostPort> HostPort::Parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto port = ParseInt(text.substr(colon + 1));
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto address = IpAddress::Parse(host);
  if (!port || *port < 0 || *port > 65535) return std::nullopt;
  if (bracketed != LooksLikeV6(host) || (bracketed && !address)) return std::nullopt;
  return HostPort{address ? address->ToString() : std::string(host), static_cast<int>(*port)};
}

std::string HostPort::ToString() const {
  return LooksLikeV6(host) ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace scrim::inline base
