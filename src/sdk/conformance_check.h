#pragma once

#include <set>
#include <string>

#include "sdk/sdk_service.h"

namespace scrim::sdk {

/// `--test`: checks that an SDK makes exactly the expected calls. Some count only with the
/// arguments that Agones's conformance tests use; docs/sidecar.md lists them.
class ConformanceCheck : NonCopyable {
 public:
  /// The call names that `--test` accepts.
  static Strings CallNames();

  ConformanceCheck(SdkService& service, const GameServerStore& store, const Strings& expected);

  /// Fails with the calls that are missing, and those that were not expected.
  Result<void> Check() const;

 private:
  void RecordCall(const Rpc& rpc, const Message& request);

  const GameServerStore& store_;
  std::set<std::string> expected_;
  std::set<std::string> seen_;
  Handle calls_;
};

}  // namespace scrim::sdk
