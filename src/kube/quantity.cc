#include "kube/quantity.h"

#include <charconv>
#include <cmath>

#include "base/text.h"

namespace scrim::kube {
namespace {

std::optional<long double> FactorOf(std::string_view suffix) {
  if (suffix.empty()) return 1;
  if (suffix.size() == 2 && suffix[1] == 'i') {
    const std::size_t power = std::string_view("KMGTPE").find(suffix[0]);
    if (power != std::string_view::npos) return std::pow(1024.0L, power + 1);
  }
  if (const std::size_t power = std::string_view("num kMGTPE").find(suffix[0]);
      suffix.size() == 1 && suffix != " " && power != std::string_view::npos)
    return std::pow(1000.0L, static_cast<int>(power) - 3);
  if (suffix[0] != 'e' && suffix[0] != 'E') return std::nullopt;
  const auto exponent = ParseInt(suffix.substr(suffix.substr(1).starts_with('+') ? 2 : 1));
  if (!exponent || *exponent < -100 || *exponent > 100) return std::nullopt;
  return std::pow(10.0L, *exponent);
}

}  // namespace

std::optional<long double> ParseQuantity(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits = text.substr(0, text.find_first_not_of("-0123456789."));
  long double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  const std::optional<long double> factor = FactorOf(text.substr(digits.size()));
  if (error != std::errc() || end != digits.end() || !factor) return std::nullopt;
  const long double billionths = std::round(number * (*factor * 1e9L));
  if (!std::isfinite(billionths)) return std::nullopt;
  return billionths;
}

std::optional<long double> QuantityOf(const Json& value) {
  if (value.is_number()) return ParseQuantity(Dump(value));
  return value.is_string() ? ParseQuantity(value.text()) : std::nullopt;
}

}  // namespace scrim::kube
