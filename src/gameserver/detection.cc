#include "gameserver/detection.h"

namespace scrim::gameserver {

Detection::Detection(Env env, kube::Api& api, const std::string& name, Done done)
    : env_(env), api_(api), done_(std::move(done)) {
  if (name != kDetectProduct) {
    pending_ = env.runtime.After(0s, [this, name] { Finish(**FindProduct(name)); });
    return;
  }
  for (const ProductListing& listing : AllProducts()) {
    for (const std::string& webhook : listing.telltale_webhooks)
      signs_.emplace_back(webhook, &listing);
  }
  pending_ = env.runtime.After(0s, [this] { AskNext(); });
}

void Detection::AskNext() {
  if (signs_.empty()) return Finish(**FindProduct(kGenericProduct));
  const kube::Request request{.resource = kube::kMutatingWebhooks,
                              .key = {.name = signs_.front().first}};
  pending_ = api_.Send(request, [this](const kube::Reply& reply) {
    if (reply) return Finish(*signs_.front().second);
    if (reply.error().code != kube::Status::kNotFound)
      env_.log.Warn("cannot tell the cloud product: {}", reply.error().message);
    if (reply.error().IsTransient() || reply.error().code == 401) {
      pending_ = env_.runtime.After(backoff_.Next(env_.runtime), [this] { AskNext(); });
      return;
    }
    signs_.pop_front();
    AskNext();
  });
}

void Detection::Finish(const ProductListing& listing) {
  env_.log.Info("the cloud product is {}", listing.name);
  done_(*listing.product);
}

}  // namespace scrim::gameserver
