#include "base/cron.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// The first `count` firings from `start`, in UTC, found hour by hour and then minute by minute.
Strings Firings(const char* text, const char* start, std::size_t count, const char* zone = "UTC") {
  const Cron cron = Must(Cron::Parse(text));
  Strings found;
  const Time first = ParseTime(start).value_or(Time());
  for (Time hour = first; hour < first + 24h * 400 && found.size() < count; hour += 1h) {
    if (!cron.FiresBetween(hour - 1s, hour + 1h, zone)) continue;
    for (Time time = hour; time < hour + 1h && found.size() < count; time += 1min) {
      if (cron.FiresBetween(time - 1s, time + 1s, zone))
        found.push_back(FormatTime(time).substr(5, 11));
    }
  }
  return found;
}

constexpr const char* kThursday = "2031-05-01T00:00:00Z";

TEST(Cron, TakesListsRangesStepsAndNames) {
  EXPECT_EQ(Firings("5,10-30/20 1 * * *", kThursday, 3),
            (Strings{"05-01T01:05", "05-01T01:10", "05-01T01:30"}));
  EXPECT_EQ(Firings("50/5  22 ? * *", kThursday, 3),
            (Strings{"05-01T22:50", "05-01T22:55", "05-02T22:50"}));
  EXPECT_EQ(Firings("0 0 * JUN Sun-mon", kThursday, 2), (Strings{"06-01T00:00", "06-02T00:00"}));
  EXPECT_EQ(Firings("@weekly", kThursday, 1), Strings{"05-04T00:00"});
  EXPECT_EQ(Firings("0 0 30 2 *", kThursday, 1), Strings());
}

TEST(Cron, EitherTheDayOrTheWeekdayWillDoUnlessOneIsAStar) {
  EXPECT_EQ(Firings("0 0 2 * sat", kThursday, 2), (Strings{"05-02T00:00", "05-03T00:00"}));
  EXPECT_EQ(Firings("0 0 * * sat", kThursday, 1), Strings{"05-03T00:00"});
  EXPECT_EQ(Firings("0 0 */10 * sat", kThursday, 2), (Strings{"05-01T00:00", "05-03T00:00"}));
}

TEST(Cron, SkippedTimeDoesNotFireAndRepeatedTimeFiresTwice) {
  EXPECT_EQ(Firings("30 2 * * *", "2031-03-29T00:00:00Z", 2, "Europe/Paris"),
            (Strings{"03-29T01:30", "03-31T00:30"}));
  EXPECT_EQ(Firings("30 2 * * *", "2031-10-26T00:00:00Z", 2, "Europe/Paris"),
            (Strings{"10-26T00:30", "10-26T01:30"}));
  EXPECT_EQ(Firings("0 18 * * *", kThursday, 1, "Asia/Kathmandu"), Strings{"05-01T12:15"});
}

TEST(Cron, FindsMidnightAfterAShortDayAndLeavesOutBothEnds) {
  const Cron cron = Must(Cron::Parse("0 0 31 3 *"));
  const Time fires = ParseTime("2031-03-30T22:00:00Z").value_or(Time());
  EXPECT_TRUE(cron.FiresBetween(fires - 24h * 90, fires + 1s, "Europe/Paris"));
  EXPECT_FALSE(cron.FiresBetween(fires - 24h * 90, fires, "Europe/Paris"));
  EXPECT_FALSE(cron.FiresBetween(fires, fires + 24h * 90, "Europe/Paris"));
}

TEST(Cron, RefusesWhatItCannotRead) {
  for (const char* text : {"", "* * * *", "0 * * * * *", "60 * * * *", "* * 0 * *", "* * * * 7",
                           "* * L * *", "* * * * 5#2", "* 22-2 * * *", "*/0 * * * *", "1,, * * * *",
                           "1-2-3 * * * *", "*/2/2 * * * *", "@every 1h", "CRON_TZ=UTC 0 0 * * *"})
    EXPECT_FALSE(Cron::Parse(text)) << text;
}

TEST(TimeZone, IsAnIanaNameAndNeverAPath) {
  for (const char* name : {"UTC", "America/Argentina/Buenos_Aires", "Etc/GMT+5"})
    EXPECT_TRUE(CheckTimeZone(name)) << name;
  for (const char* name : {"", "localtime", "Europe", "Mars/Olympus", "/usr/share/zoneinfo/UTC",
                           "Europe/../UTC", "file:UTC"})
    EXPECT_FALSE(CheckTimeZone(name)) << name;
}

}  // namespace
}  // namespace scrim::tests
