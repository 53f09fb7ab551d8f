#include "scenarios/engine/load/arrivals.h"

#include <cmath>

namespace scrim::scenarios {
namespace {

/// The rise of the rate in a second, from one point to the next.
double SlopeBetween(const DemandPoint& from, const DemandPoint& to) {
  return to.at > from.at ? (to.rate - from.rate) / InSeconds(to.at - from.at) : 0;
}

}  // namespace

double Arrivals::Uniform() { return std::ldexp(static_cast<double>((engine_() >> 11) + 1), -53); }

// The area under the rate between two arrivals is exponentially distributed.
double Arrivals::NextPoissonSecond() {
  const DemandCurve& curve = step_.demand;
  double area = -std::log(Uniform());
  for (; point_ + 1 < curve.size(); ++point_) {
    const DemandPoint& from = curve[point_];
    const DemandPoint& to = curve[point_ + 1];
    const double slope = SlopeBetween(from, to);
    const double rate = from.rate + slope * (second_ - InSeconds(from.at));
    const double left = (rate + to.rate) / 2 * (InSeconds(to.at) - second_);
    if (area < left) {
      second_ += 2 * area / (rate + std::sqrt(std::max(rate * rate + 2 * slope * area, 1e-300)));
      return second_;
    }
    area -= left;
    second_ = InSeconds(to.at);
  }
  return std::numeric_limits<double>::infinity();
}

std::optional<Arrival> Arrivals::Next() {
  const double second =
      step_.demand.empty() ? static_cast<double>(count_) / step_.rate : NextPoissonSecond();
  ++count_;
  if (second >= InSeconds(step_.duration) - 5e-10) return std::nullopt;
  Arrival arrival{std::chrono::round<Duration>(std::chrono::duration<double>(second))};
  const double share = Uniform();
  if (step_.match)
    arrival.match = step_.match->least +
                    std::chrono::round<Duration>((step_.match->most - step_.match->least) * share);
  return arrival;
}

double ExpectedRequests(const LoadStep& step) {
  double area = step.demand.empty() ? step.rate * InSeconds(step.duration) : 0;
  for (std::size_t i = 1; i < step.demand.size() && step.demand[i - 1].at < step.duration; ++i) {
    const DemandPoint& from = step.demand[i - 1];
    const double seconds = InSeconds(std::min(step.demand[i].at, step.duration) - from.at);
    area += (from.rate + SlopeBetween(from, step.demand[i]) * seconds / 2) * seconds;
  }
  return area;
}

}  // namespace scrim::scenarios
