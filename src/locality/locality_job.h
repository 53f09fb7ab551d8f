#pragma once

#include <functional>
#include <string>

#include "base/backoff.h"
#include "base/env.h"
#include "base/files.h"
#include "kube/api.h"

namespace scrim::locality {

/// The work of `scrim-locality`: reads one Node, and writes the files `region`, `zone` and
/// `locality`. It asks with a single `get`, since that is all that its role allows.
class LocalityJob : NonCopyable {
 public:
  struct Options {
    std::string node;
    std::string prefix;
    std::string folder = "/etc/cockroach-locality";
    bool error_on_missing_labels = false;  // Otherwise nothing is written, and that is a success.
    Duration timeout = 30s;                // For all attempts together.
  };

  /// `done` runs once, later.
  LocalityJob(Env env, kube::Api& api, Files& files, Options options,
              std::function<void(const Result<void>&)> done);

 private:
  void FetchNode();
  void OnReply(const kube::Reply& reply);
  Result<void> WriteFiles(const StringMap& labels);
  void Finish(const Result<void>& result);

  Env env_;
  kube::Api& api_;
  Files& files_;
  Options options_;
  std::function<void(const Result<void>&)> done_;
  std::string last_error_ = "the API server did not answer";
  Backoff backoff_{200ms, 4s};
  Handle pending_;
  Timer deadline_;
};

}  // namespace scrim::locality
