#include "tests/support/values.h"

#include "base/ip_address.h"
#include "base/url.h"
#include "fakes/runtime/memory_files.h"

namespace scrim::tests {
namespace {

TEST(Duration, ReadsAndWritesGoSyntax) {
  EXPECT_EQ(Must(ParseDuration("1h30m")), 90min);
  EXPECT_EQ(Must(ParseDuration("1.5s")), 1500ms);
  EXPECT_EQ(Must(ParseDuration("0")), 0s);
  for (const char* text : {"0s", "250ms", "1.5s", "1m30s", "2h", "1h1s", "1m0.00003s"})
    EXPECT_EQ(FormatDuration(Must(ParseDuration(text))), text);
  for (const char* text : {"", "10", "s", "-1s", "1d", "1 s", "1.2.3s", "9999999999h"})
    EXPECT_FALSE(ParseDuration(text)) << text;
}

TEST(Duration, IsExactUpToItsLimit) {
  constexpr Duration kTenYears = 87600h;
  EXPECT_EQ(Must(ParseDuration("7µs36711h")), 36711h + 7us);
  EXPECT_EQ(Must(ParseDuration("315359999.999999999s")), kTenYears - 1ns);
  EXPECT_EQ(Must(ParseDuration("315359999999999999ns")), kTenYears - 1ns);
  EXPECT_EQ(Must(ParseDuration("87599.h.5h30m")), kTenYears);
  for (const char* text : {"87600h1ns", "87600h87600h", "99999999999999999999999ns"})
    EXPECT_FALSE(ParseDuration(text)) << text;
}

TEST(Time, StaysInRangeWhenItsZoneIsApplied) {
  EXPECT_EQ(FormatTime(ParseTime("2249-12-31T18:59:59-05:00").value_or(Time())),
            "2249-12-31T23:59:59Z");
  EXPECT_EQ(ParseTime("2249-12-31T19:00:00-05:00"), std::nullopt);
  EXPECT_EQ(ParseTime("2250-01-01T00:00:00Z"), std::nullopt);
  EXPECT_EQ(ParseTime("1970-01-01T01:00:00+01:00"), Time());
  EXPECT_EQ(ParseTime("1970-01-01T00:59:59+01:00"), std::nullopt);
}

TEST(Time, ReadsAndWritesRfc3339) {
  const Time time = Time(1705307400s) + 250us;
  EXPECT_EQ(FormatTime(time), "2024-01-15T08:30:00Z");
  EXPECT_EQ(FormatMicroTime(time), "2024-01-15T08:30:00.000250Z");
  EXPECT_EQ(ParseTime("2024-01-15T08:30:00.000250Z"), time);
  EXPECT_EQ(ParseTime("2024-01-15T10:30:00.00025+02:00"), time);
  EXPECT_EQ(ParseTime("2024-01-15T03:00:00.00025-05:30"), time);
  EXPECT_EQ(ParseTime("2024-02-30T08:30:00Z"), std::nullopt);
  EXPECT_EQ(ParseTime("yesterday"), std::nullopt);
}

TEST(Time, RefusesAMalformedClockOrZone) {
  EXPECT_EQ(ParseTime("2016-12-31T23:59:60Z"), Time(1483228800s));  // A leap second.
  EXPECT_EQ(ParseTime("2017-01-01T23:59:00+23:59"), Time(1483228800s));
  for (const std::string clock :
       {"24:00:00Z", "08:60:00Z", "08:30:61Z", "08:30:000Z", "08:30:00.Z", "08:30:00h1Z",
        "08:30:00mZ", "08:30:00.5m1Z", "08:30:00", "08:30:00Z01:00", "08:30:00+ab:cd",
        "08:30:00+01-00", "08:30:00+-1:00", "08:30:00+24:00", "08:30:00-01:60"})
    EXPECT_EQ(ParseTime("2024-01-15T" + clock), std::nullopt) << clock;
}

TEST(Duration, IsWrittenInMillisecondsBelowASecond) {
  EXPECT_EQ(FormatDuration(999ns), "0s");
  EXPECT_EQ(FormatDuration(1us), "0.001ms");
  EXPECT_EQ(FormatDuration(250us), "0.25ms");
  EXPECT_EQ(FormatDuration(999'999us), "999.999ms");
  for (const char* text : {"inf", "+1s", "-0", "."}) EXPECT_FALSE(ParseDuration(text)) << text;
}

TEST(Time, RefusesWhatIsOnlyCloseToRfc3339) {
  for (const char* text :
       {"infinite-future", "2024-1-15T08:30:00.0Z", "2024-01-15T8:30:00.0Z", "2024-01-15t08:30:00Z",
        "2024-01-15T08:30:0.0Z", "2024-01-15T08:30:00+01", "2024-01-15T08:30:00+0100",
        " 2024-01-15T08:30:00Z", "2024-01-15T08:30:00Z ", "9999-01-15T08:30:00Z",
        " 2024-1-15T08:30:00Z"})
    EXPECT_EQ(ParseTime(text), std::nullopt) << text;
}

TEST(Url, EscapesAreWrittenAndRead) {
  EXPECT_EQ(PercentEncode("a-._~ /é", "/"), "a-._%7E%20/%C3%A9");
  EXPECT_EQ(PercentDecode("a+%2f%00 é"), std::string("a+/\0 é", 7));
  for (const char* text : {"%", "a%", "a%2", "%zz", "%2g", "%20%", "%20%2"})
    EXPECT_EQ(PercentDecode(text), std::nullopt) << text;
  EXPECT_EQ(ParseQuery("a=1&&b=x+y%2B&a=\"2 3\"&c"),
            StringMap({{"a", "\"2 3\""}, {"b", "x y+"}, {"c", ""}}));
}

TEST(Split, KeepsEmptyParts) {
  EXPECT_EQ(Split(",a,", ','), Strings({"", "a", ""}));
  EXPECT_EQ(Split({}, ','), Strings{""});
}

TEST(HostPort, HasOneSpelling) {
  const auto canonical = [](const char* text) {
    return HostPort::Parse(text).value_or(HostPort{"bad"}).ToString();
  };
  EXPECT_EQ(canonical("[FD00:0::1]:80"), "[fd00::1]:80");
  EXPECT_EQ(canonical("[::ffff:10.0.0.1]:80"), "10.0.0.1:80");
  EXPECT_EQ(canonical("a.example:1"), "a.example:1");
  for (const char* text : {"a", "a:b", "a:65536", "fd00::1:80", "[a]:80"})
    EXPECT_EQ(canonical(text), "bad:0") << text;
}

TEST(Suggest, NamesANearMissOrTheChoices) {
  EXPECT_EQ(Suggest("expcet", {"apply", "expect"}), " (did you mean \"expect\"?)");
  EXPECT_EQ(Suggest("zebra", {"apply", "expect"}), " (known: apply, expect)");
}

TEST(TlsFiles, EachMistakeIsNamed) {
  const Tls one = MakeTls("one");
  fakes::MemoryFiles files(
      {{"c", one.certificate}, {"k", one.key}, {"other", MakeTls("two").key}, {"empty", ""}});
  const auto load = [&](const char* certificate, const char* key, const char* ca) {
    return TlsFiles{"x", TlsFiles::Side::kServer, certificate, key, ca}.Load(files, "");
  };
  EXPECT_EQ(Must(load("c", "k", "c")), one);
  EXPECT_EQ(ErrorOf(load("c", "", "")), "--x-cert and --x-key go together");
  EXPECT_EQ(ErrorOf(load("", "", "c")), "--x-ca needs --x-cert and --x-key");
  EXPECT_EQ(ErrorOf(load("c", "k", "empty")), "--x-ca: empty is empty");
  EXPECT_THAT(ErrorOf(load("c", "other", "")), testing::HasSubstr("does not belong"));
  EXPECT_THAT(ErrorOf(load("c", "k", "k")), testing::HasSubstr("the CA is not"));
  EXPECT_THAT(ErrorOf(load("gone", "k", "")), testing::HasSubstr("cannot read gone"));
}

}  // namespace
}  // namespace scrim::tests
