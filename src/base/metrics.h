#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/handle.h"

namespace scrim::inline base {

struct Counter {
  const char* name;
  const char* help;
};

struct Gauge {
  const char* name;
  const char* help;
};

/// Its buckets double, from `first_bound` up, unless their bounds are listed.
struct Histogram {
  const char* name;
  const char* help;
  double first_bound;
  int bounds;
  std::span<const double> listed_bounds;
};

/// The Prometheus metrics of one process. Label values must come from a small, fixed set.
class Metrics : NonCopyable {
 public:
  using Labels = std::map<std::string, std::string>;

  Metrics();
  ~Metrics();

  /// Adding 0 makes a series appear before its first event.
  void Add(const Counter& counter, const Labels& labels = {}, double amount = 1);
  void Set(const Gauge& gauge, double value, const Labels& labels = {});
  /// Removes every series of the gauge.
  void Clear(const Gauge& gauge);
  void Observe(const Histogram& histogram, double value, const Labels& labels = {});

  /// Runs `task` at the start of Text, so that a gauge can be computed only when it is read.
  Handle BeforeExport(std::function<void()> task);

  /// Everything, in the text exposition format.
  std::string Text() const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace scrim::inline base
