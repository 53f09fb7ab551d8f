#pragma once

#include <map>
#include <string>
#include <vector>

#include "gateway/backend.h"
#include "gateway/settings.h"
#include "xds/store.h"

namespace scrim::gateway {

/// Turns plans into xDS resources. It remembers each Service's, so that when only hosts change it
/// encodes only assignments.
class Translator {
 public:
  /// If the settings change, make a new Translator.
  explicit Translator(const Settings& settings);

  /// A plan without a backend withdraws the Service.
  void Set(const kube::Key& service, const Plan& plan);

  /// All that Set has changed since the last call; the first time, the listeners too.
  xds::Update TakeUpdate();

 private:
  struct Entry {
    Backend backend;
    std::vector<xds::Id> ids;
    std::vector<xds::ResourcePtr> clusters;    // For each port.
    std::array<std::string, 2> virtual_hosts;  // For each Side.
  };

  Entry Translate(const Backend& backend);
  void Withdraw(const kube::Key& service);
  void PutRouteTables();
  void Put(const xds::ResourcePtr& resource) { update_[resource->id] = resource; }

  const Settings* settings_;
  std::map<kube::Key, Entry> entries_;
  xds::Update update_;
  bool routes_changed_ = true;
};

}  // namespace scrim::gateway
