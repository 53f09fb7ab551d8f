#include "base/url.h"

#include <boost/url/encode.hpp>
#include <boost/url/grammar/alnum_chars.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/pct_string_view.hpp>
#ifdef SCRIM_COMPILE_BOOST_URL
#include <boost/url/src.hpp>
#endif

#include <algorithm>

namespace scrim::inline base {

std::string PercentEncode(std::string_view text, std::string_view plain) {
  using boost::urls::grammar::lut_chars;
  constexpr lut_chars kAlwaysPlain = lut_chars(boost::urls::grammar::alnum_chars) + "-._";
  return boost::urls::encode(text, kAlwaysPlain + std::string(plain).c_str());
}

std::optional<std::string> PercentDecode(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) return std::nullopt;
  return encoded->decode();
}

// Boost's own parser refuses a query with a raw space or quote, which Go's servers accept.
std::optional<StringMap> ParseQuery(std::string_view query) {
  StringMap parameters;
  for (std::string pair : Split(query, '&')) {
    if (pair.empty()) continue;
    std::ranges::replace(pair, '+', ' ');
    const std::size_t equals = std::min(pair.find('='), pair.size());
    const auto name = PercentDecode(pair.substr(0, equals));
    const auto value = PercentDecode(pair.substr(std::min(equals + 1, pair.size())));
    if (!name || !value) return std::nullopt;
    parameters[*name] = *value;
  }
  return parameters;
}

}  // namespace scrim::inline base
