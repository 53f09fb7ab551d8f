#include "gameserver/cloud_product_detector.h"

namespace scrim::gameserver {

CloudProductDetector::CloudProductDetector(Env env, kube::Api& api, const std::string& name,
                                           Done done)
    : env_(env), api_(api), done_(std::move(done)) {
  if (name != kDetectProduct) {
    pending_ = env.runtime.After(0s, [this, name] { Finish(**FindProduct(name)); });
    return;
  }
  for (const ProductRegistration& registration : AllProducts()) {
    for (const std::string& webhook : registration.identifying_webhooks)
      webhooks_to_check_.emplace_back(webhook, &registration);
  }
  pending_ = env.runtime.After(0s, [this] { CheckNextWebhook(); });
}

void CloudProductDetector::CheckNextWebhook() {
  if (webhooks_to_check_.empty()) return Finish(**FindProduct(kGenericProduct));
  const kube::Request request{.resource = kube::kMutatingWebhooks,
                              .key = {.name = webhooks_to_check_.front().first}};
  pending_ = api_.Send(request, [this](const kube::Reply& reply) {
    if (reply) return Finish(*webhooks_to_check_.front().second);
    if (reply.error().code != kube::Status::kNotFound)
      env_.log.Warn("cannot tell the cloud product: {}", reply.error().message);
    if (reply.error().IsTransient() || reply.error().code == 401) {
      pending_ = env_.runtime.After(backoff_.Next(env_.runtime), [this] { CheckNextWebhook(); });
      return;
    }
    webhooks_to_check_.pop_front();
    CheckNextWebhook();
  });
}

void CloudProductDetector::Finish(const ProductRegistration& registration) {
  env_.log.Info("the cloud product is {}", registration.name);
  done_(*registration.product);
}

}  // namespace scrim::gameserver
