#include "base/http_url.h"

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "base/text.h"

namespace scrim::http {
namespace {

Result<Url> FromParsedUrl(const boost::urls::url_view_base& parsed) {
  using boost::urls::scheme;
  Url url{.tls = parsed.scheme_id() == scheme::https};
  if (!url.tls && parsed.scheme_id() != scheme::http)
    return Fail("does not start with http:// or https://");
  url.server = {Lowercase(parsed.host_address()), url.tls ? 443 : 80};
  if (!parsed.port().empty()) url.server.port = parsed.port_number();
  if (url.server.host.empty() || parsed.encoded_host().find('%') != std::string_view::npos)
    return Fail("has no valid host");
  if (url.server.port == 0) return Fail("has no valid port");
  RETURN_IF_ERROR(CheckDestination(url.server.host));
  if (!parsed.encoded_path().empty()) url.target = std::string(parsed.encoded_path());
  if (parsed.has_query()) url.target += "?" + std::string(parsed.encoded_query());
  if (parsed.has_userinfo()) url.credentials = parsed.user() + ":" + parsed.password();
  return url;
}

}  // namespace

Result<Url> Url::Parse(std::string_view text) {
  const auto parsed = boost::urls::parse_uri(text);
  if (!parsed) return Fail("is not a URL such as https://scaler.example/scale");
  return FromParsedUrl(*parsed);
}

Result<Url> Url::Redirect(std::string_view location) const {
  const std::string here = Origin() + target;
  const auto base = boost::urls::parse_uri(here);
  const auto reference = boost::urls::parse_uri_reference(location);
  boost::urls::url resolved;
  if (!base || !reference || !boost::urls::resolve(*base, *reference, resolved))
    return Fail("is not a URL");
  ASSIGN_OR_RETURN(Url next, FromParsedUrl(resolved));
  if (tls && !next.tls) return Fail("leads from HTTPS to HTTP");
  if (next.server == server && next.credentials.empty()) next.credentials = credentials;
  return next;
}

Result<void> CheckDestination(std::string_view host) {
  const std::optional<IpAddress> address = IpAddress::Parse(host.substr(0, host.find('%')));
  for (const char* text : {"169.254.0.0/16", "fe80::/10"}) {
    const std::optional<IpRange> range = IpRange::Parse(text);
    if (address && range && range->Contains(*address))
      return Fail("leads to a link-local address, which Scrim does not call");
  }
  return {};
}

}  // namespace scrim::http
