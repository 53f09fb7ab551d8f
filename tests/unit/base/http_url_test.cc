#include "base/http_url.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

TEST(HttpUrl, KeepsItsSecretsOutOfItsOrigin) {
  const http::Url url = Must(http::Url::Parse("HTTPS://me:p%40ss@Scaler.example/a%20b?token=1#c"));
  EXPECT_EQ(url, (http::Url{true, {"scaler.example", 443}, "/a%20b?token=1", "me:p@ss"}));
  EXPECT_EQ(url.Origin(), "https://scaler.example:443");
  EXPECT_EQ(Must(http::Url::Parse("http://[::1]:81")), (http::Url{false, {"::1", 81}, "/"}));
  for (const char* text : {"", "scaler", "http://", "http://a:0", "http://a:65536", "ws://a",
                           "http://a/\r\nHost: b", "http://a%0d%0a/"})
    EXPECT_FALSE(http::Url::Parse(text)) << text;
}

TEST(HttpUrl, RedirectKeepsTlsAndTakesNoCredentialsElsewhere) {
  const http::Url url = Must(http::Url::Parse("https://me:pass@a.example/v1/scale"));
  EXPECT_EQ(Must(url.Redirect("../v2")), Must(http::Url::Parse("https://me:pass@a.example/v2")));
  EXPECT_EQ(Must(url.Redirect("//b.example/x")), Must(http::Url::Parse("https://b.example/x")));
  EXPECT_EQ(ErrorOf(url.Redirect("http://a.example/")), "leads from HTTPS to HTTP");
}

// These functions only read text. Nothing here opens a socket.
TEST(CheckDestination, RefusesLinkLocalAddressesAlsoAfterARedirect) {
  for (const char* host : {"169.254.7.7", "::ffff:169.254.7.7", "fe80::7", "febf::7%eth0"})
    EXPECT_FALSE(http::CheckDestination(host)) << host;
  for (const char* host : {"169.253.7.7", "10.0.0.1", "127.0.0.1", "fd00::7", "scaler.example"})
    EXPECT_TRUE(http::CheckDestination(host)) << host;
  EXPECT_THAT(ErrorOf(http::Url::Parse("http://[fe80::7]/")), testing::HasSubstr("link-local"));
  EXPECT_THAT(ErrorOf(Must(http::Url::Parse("http://a.example")).Redirect("http://169.254.7.7/")),
              testing::HasSubstr("link-local"));
}

}  // namespace
}  // namespace scrim::tests
