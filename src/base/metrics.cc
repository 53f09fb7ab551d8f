#include "base/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <string_view>

#include "base/signal.h"

namespace scrim::inline base {

struct Metrics::Families {
  Signal<> exporting;
  prometheus::Registry registry;
  std::map<std::string_view, prometheus::Family<prometheus::Counter>*> counters;
  std::map<std::string_view, prometheus::Family<prometheus::Gauge>*> gauges;
  std::map<std::string_view, prometheus::Family<prometheus::Histogram>*> histograms;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::Add(const Counter& counter, const Labels& labels, double amount) {
  auto*& family = families_->counters[counter.name];
  if (family == nullptr) {
    family = &prometheus::BuildCounter()
                  .Name(counter.name)
                  .Help(counter.help)
                  .Register(families_->registry);
  }
  family->Add(labels).Increment(amount);
}

void Metrics::Set(const Gauge& gauge, double value, const Labels& labels) {
  auto*& family = families_->gauges[gauge.name];
  if (family == nullptr) {
    family =
        &prometheus::BuildGauge().Name(gauge.name).Help(gauge.help).Register(families_->registry);
  }
  family->Add(labels).Set(value);
}

void Metrics::Clear(const Gauge& gauge) {
  const auto family = families_->gauges.extract(gauge.name);
  if (family) families_->registry.Remove(*family.mapped());
}

Handle Metrics::BeforeExport(std::function<void()> task) {
  return families_->exporting.Subscribe(std::move(task));
}

void Metrics::Observe(const Histogram& histogram, double value, const Labels& labels) {
  auto*& family = families_->histograms[histogram.name];
  if (family == nullptr)
    family = &prometheus::BuildHistogram()
                  .Name(histogram.name)
                  .Help(histogram.help)
                  .Register(families_->registry);
  prometheus::Histogram::BucketBoundaries bounds{histogram.first_bound};
  while (std::ssize(bounds) < histogram.bounds) bounds.push_back(bounds.back() * 2);
  if (!histogram.listed_bounds.empty())
    bounds.assign(histogram.listed_bounds.begin(), histogram.listed_bounds.end());
  family->Add(labels, bounds).Observe(value);
}

std::string Metrics::Text() const {
  families_->exporting.Emit();
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace scrim::inline base
