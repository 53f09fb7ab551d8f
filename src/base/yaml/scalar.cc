#include "base/yaml/scalar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/text.h"

namespace scrim::inline base {
namespace {

using Words = std::initializer_list<std::string_view>;

bool IsOneOf(std::string_view text, Words words) {
  return std::ranges::find(words, text) != words.end();
}

std::optional<Json> AsInteger(std::string_view digits, bool negative) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const std::size_t prefix = std::string_view("xXoObB").find(digits[1]);
    base = prefix == std::string_view::npos ? 8 : std::array{16, 8, 2}[prefix / 2];
    if (prefix != std::string_view::npos) digits.remove_prefix(2);
  }
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  if (!negative) return Json(magnitude);
  if (magnitude > std::uint64_t{1} << 63) return std::nullopt;
  return Json(static_cast<std::int64_t>(0 - magnitude));
}

std::optional<Json> AsFloat(std::string_view digits, bool negative) {
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  if (negative) value = -value;
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Result<Json> ResolvePlain(const std::string& text) {
  if (text.size() <= 5) {
    if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) return Json();
    if (IsOneOf(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"}))
      return Json(true);
    if (IsOneOf(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"}))
      return Json(false);
  }
  const bool negative = text[0] == '-';
  std::string_view magnitude = text;
  if (negative || text[0] == '+') magnitude.remove_prefix(1);
  if (magnitude.empty() || (!IsDigit(magnitude[0]) && magnitude[0] != '.')) return Json(text);
  if (IsOneOf(magnitude, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) {
    return Fail("{} has no JSON form; quote it", text);
  }
  std::string digits(magnitude);
  std::erase(digits, '_');
  if (auto integer = AsInteger(digits, negative)) return std::move(*integer);
  return AsFloat(digits, negative).value_or(Json(text));
}

}  // namespace

Result<Json> ResolveScalar(std::string_view tag, const std::string& text) {
  if (tag == "?") return ResolvePlain(text);
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  const std::string_view type = tag.starts_with(kStandard) ? tag.substr(kStandard.size()) : "";
  if (type == "binary") return Fail("!!binary is not supported; write the text as a string");
  if (!IsOneOf(type, {"null", "bool", "int", "float"})) return Json(text);
  ASSIGN_OR_RETURN(Json value, ResolvePlain(text));
  const bool fits = (type == "null" && value.is_null()) || (type == "bool" && value.is_boolean()) ||
                    (type == "int" && value.is_integer()) || (type == "float" && value.is_number());
  if (!fits) return Fail("this is not a !!{}", type);
  return value;
}

}  // namespace scrim::inline base
