#pragma once

#include "base/metrics.h"
#include "model/autoscaler.h"

namespace scrim::fleet {

/// Reports Fleets and autoscalers under Agones's names. An object's series go with it.
class Gauges : Pinned {
 public:
  explicit Gauges(Metrics& metrics) : metrics_(metrics) {}

  /// Null withdraws what was shown of that object.
  void Show(const kube::Key& key, const model::Fleet* fleet, int up_to_date);
  void Show(const kube::Key& key, const model::Autoscaler* scaler);

 private:
  struct Reading {
    const Gauge* gauge = nullptr;
    Metrics::Labels labels;
    std::int64_t value = 0;
  };
  using Readings = std::vector<Reading>;

  void Replace(std::map<kube::Key, Readings>& shown, const kube::Key& key, Readings readings);

  Metrics& metrics_;
  std::map<kube::Key, Readings> fleets_;
  std::map<kube::Key, Readings> scalers_;
};

}  // namespace scrim::fleet
