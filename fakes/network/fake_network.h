#pragma once

#include <map>
#include <set>

#include "base/http_client.h"
#include "fakes/network/webhook_script.h"

namespace scrim::fakes {

/// The servers that a simulated controller can call. It verifies no certificates.
class FakeNetwork final : public http::Client {
 public:
  /// The times of the replies count from `start`.
  FakeNetwork(Runtime& runtime, std::vector<WebhookScript> webhooks, Time start)
      : runtime_(runtime), webhooks_(std::move(webhooks)), start_(start) {}

  Future<Result<http::Response>> Post(const http::JsonPost& post) override;

  /// The webhook refuses new calls until the returned task has run. Fails for an unknown name.
  Result<Task> TakeDown(const std::string& name);

  /// From now on, no webhook goes on to a later reply.
  void KeepCurrentReplies() { frozen_at_ = runtime_.Now(); }

  /// Those that were called, and that no script serves.
  const std::set<std::string>& unknown_origins() const { return unknown_origins_; }

 private:
  Runtime& runtime_;
  std::vector<WebhookScript> webhooks_;
  Time start_;
  std::optional<Time> frozen_at_;
  std::map<std::string, int> faults_;  // How many hold each webhook down.
  std::set<std::string> unknown_origins_;
};

}  // namespace scrim::fakes
