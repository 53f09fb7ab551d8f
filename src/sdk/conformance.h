#pragma once

#include <set>
#include <string>

#include "sdk/service.h"

namespace scrim::sdk {

/// `--test`: whether an SDK makes just the calls that it should. Some count only with the arguments
/// that Agones's conformance tests use; docs/sidecar.md lists them.
class Conformance : Pinned {
 public:
  /// What `--test` may list.
  static Strings Names();

  Conformance(Service& service, const Record& record, const Strings& expected);

  /// Fails with the calls that are missing, and those that were not expected.
  Result<void> Check() const;

 private:
  void Note(const Rpc& rpc, const Message& request);

  const Record& record_;
  std::set<std::string> expected_;
  std::set<std::string> seen_;
  Handle calls_;
};

}  // namespace scrim::sdk
