#include "kube/quantity.h"

#include <cmath>

#include "base/duration.h"
#include "target.h"

void scrim::tests::Fuzz(const std::string& input) {
  const std::optional<long double> amount = kube::ParseQuantity(input);
  Require(!amount || std::isfinite(*amount), "a quantity is finite");
  if (const Result<Duration> span = ParseDuration(input)) {
    Require(ParseDuration(FormatDuration(*span)) ==
                std::chrono::floor<std::chrono::microseconds>(*span),
            "a duration reads back");
  }
  if (const std::optional<Time> time = ParseTime(input)) {
    Require(ParseTime(FormatTime(*time)) == std::chrono::floor<std::chrono::seconds>(*time),
            "a time reads back");
  }
}
