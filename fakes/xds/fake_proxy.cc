#include "fakes/xds/fake_proxy.h"

#include <algorithm>
#include <iterator>

namespace scrim::fakes {

using xds::ResourceType;

FakeProxy::FakeProxy(Runtime& runtime, std::string name, xds::Variant variant, Dial dial)
    : runtime_(runtime),
      name_(std::move(name)),
      variant_(variant),
      dial_(std::move(dial)),
      resources_(runtime, [this] {
        ++changes_;
        SendRequests();
      }) {
  reconnect_ = runtime_.After(0s, [this] { Connect(); });
}

void FakeProxy::Connect() {
  subscriptions_ = {};
  node_id_sent_ = false;
  stream_.emplace(runtime_, variant_,
                  FakeStream::Callbacks{[this](std::string_view bytes) { OnResponse(bytes); },
                                        [this] { Disconnect(); }});
  dial_(stream_->TakeSink());
  SendRequests();
}

void FakeProxy::Disconnect() {
  stream_.reset();
  reconnect_ = runtime_.After(backoff_.Next(runtime_), [this] { Connect(); });
}

void FakeProxy::OnResponse(std::string_view bytes) {
  backoff_.Reset();
  ++changes_;
  const Result<ReceivedResponse> response = DecodeResponse(variant_, bytes);
  if (!response) return pushed_.Emit({.rejection = response.error().message});
  const ResourceType type = response->type;
  SubscriptionState& subscription = subscriptions_[type];
  Push push{.type = type,
            .version = response->version,
            .removed = response->removed,
            .first_on_stream = subscription.nonce.empty()};
  const bool complete = variant_ == xds::Variant::kStateOfTheWorld && xds::HasWildcard(type);
  if (auto names = resources_.Accept(*response, complete)) {
    push.names = std::move(*names);
    accepted_versions_[type] = response->version;
  } else {
    push.rejection = names.error().message;
  }
  subscription.nonce = response->nonce;
  subscription.ack_pending = true;
  subscription.rejection = push.rejection;
  SendRequests();
  pushed_.Emit(push);
}

void FakeProxy::SendRequests() {
  initialized_ = initialized_ ||
                 (!accepted_versions_[ResourceType::kClusters].empty() && !resources_.warming());
  if (!resources_.warming()) SendRequestIfNeeded(ResourceType::kClusters);
  SendRequestIfNeeded(ResourceType::kEndpoints);
  if (initialized_) SendRequestIfNeeded(ResourceType::kListeners);
  SendRequestIfNeeded(ResourceType::kRoutes);
}

void FakeProxy::SendRequestIfNeeded(ResourceType type) {
  SubscriptionState& subscription = subscriptions_[type];
  const ProxyResources::References& wanted = resources_.references(type);
  ProxyResources::References& subscribed = subscription.subscribed;
  const bool names_changed =
      wanted.version != subscribed.version && wanted.names != subscribed.names;
  const bool opens_wildcard = xds::HasWildcard(type) && !subscription.requested;
  if (!stream_ || (!opens_wildcard && !subscription.ack_pending && !names_changed)) return;

  xds::DiscoveryRequest request{.node = node_id_sent_ ? "" : name_,
                                .type_url = xds::UrlOf(type),
                                .rejection = std::exchange(subscription.rejection, std::nullopt)};
  node_id_sent_ = true;
  if (variant_ == xds::Variant::kStateOfTheWorld) {
    request.nonce = subscription.nonce;
    request.version = accepted_versions_[type];
    request.names.assign(wanted.names.begin(), wanted.names.end());
  } else {
    if (subscription.ack_pending) request.nonce = subscription.nonce;
    if (names_changed) {
      std::ranges::set_difference(wanted.names, subscribed.names,
                                  std::back_inserter(request.names));
      std::ranges::set_difference(subscribed.names, wanted.names,
                                  std::back_inserter(request.unsubscribe));
    }
    if (!subscription.requested) {
      for (const auto& [name, accepted] : resources_.accepted(type))
        request.initial_versions[name] = accepted.version;
    }
  }
  subscription.requested = true;
  subscription.ack_pending = false;
  if (names_changed) subscribed = wanted;
  stream_->Send(EncodeRequest(variant_, request));
}

}  // namespace scrim::fakes
