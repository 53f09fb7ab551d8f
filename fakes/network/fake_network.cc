#include "fakes/network/fake_network.h"

namespace scrim::fakes {

Future<Result<http::Response>> FakeNetwork::Post(const http::JsonPost& post) {
  Duration delay = runtime_.Between(1ms, 10ms);
  Result<http::Response> result;
  const auto webhook = std::ranges::find_if(
      webhooks_, [&post](const WebhookScript& script) { return script.Serves(post.url); });
  if (webhook == webhooks_.end()) {
    unknown_origins_.insert(post.url.Origin());
    result = Fail("is not among the scenario's webhooks");
  } else if (faults_[webhook->name] > 0) {
    result = Fail("cannot be reached: the fault webhook-down holds {} down", webhook->name);
  } else {
    const WebhookScript::Answer answer =
        webhook->AnswerAt(frozen_at_.value_or(runtime_.Now()) - start_, post.body);
    result = answer.response;
    delay += answer.delay;
  }
  return Future<Result<http::Response>>::From(
      [&](const auto& done) { return runtime_.After(delay, [done, result] { done(result); }); });
}

Result<Task> FakeNetwork::TakeDown(const std::string& name) {
  if (std::ranges::count(webhooks_, name, &WebhookScript::name) == 0)
    return Fail("there is no webhook {}", Quote(name));
  ++faults_[name];
  return [this, name] { --faults_[name]; };
}

}  // namespace scrim::fakes
