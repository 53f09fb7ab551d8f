#include "fakes/xds/fake_proxy.h"

#include <algorithm>
#include <iterator>

namespace scrim::fakes {

using xds::Type;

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
  exchanges_ = {};
  introduced_ = false;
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
  const Type type = response->type;
  Exchange& exchange = exchanges_[type];
  Push push{.type = type,
            .version = response->version,
            .removed = response->removed,
            .first_on_stream = exchange.nonce.empty()};
  if (auto names = resources_.Accept(
          *response, variant_ == xds::Variant::kStateOfTheWorld && xds::HasWildcard(type))) {
    push.names = std::move(*names);
    accepted_versions_[type] = response->version;
  } else {
    push.rejection = names.error().message;
  }
  exchange.nonce = response->nonce;
  exchange.owes_answer = true;
  exchange.rejection = push.rejection;
  SendRequests();
  pushed_.Emit(push);
}

void FakeProxy::SendRequests() {
  initialized_ =
      initialized_ || (!accepted_versions_[Type::kClusters].empty() && !resources_.warming());
  if (!resources_.warming()) Request(Type::kClusters);
  Request(Type::kEndpoints);
  if (initialized_) Request(Type::kListeners);
  Request(Type::kRoutes);
}

void FakeProxy::Request(Type type) {
  Exchange& exchange = exchanges_[type];
  std::set<std::string> wanted = resources_.Wanted(type);
  const bool opens = xds::HasWildcard(type) && !exchange.requested;
  if (!stream_ || (!opens && !exchange.owes_answer && wanted == exchange.names)) return;

  xds::Request request{.node = std::exchange(introduced_, true) ? "" : name_,
                       .type_url = xds::UrlOf(type),
                       .rejection = std::exchange(exchange.rejection, std::nullopt)};
  if (variant_ == xds::Variant::kStateOfTheWorld) {
    request.nonce = exchange.nonce;
    request.version = accepted_versions_[type];
    request.names.assign(wanted.begin(), wanted.end());
  } else {
    if (exchange.owes_answer) request.nonce = exchange.nonce;
    std::ranges::set_difference(wanted, exchange.names, std::back_inserter(request.names));
    std::ranges::set_difference(exchange.names, wanted, std::back_inserter(request.unsubscribe));
    for (const auto& [name, held] : resources_.held(type)) {
      if (!exchange.requested) request.initial_versions[name] = held.version;
    }
  }
  exchange.requested = true;
  exchange.owes_answer = false;
  exchange.names = std::move(wanted);
  stream_->Send(EncodeRequest(variant_, request));
}

}  // namespace scrim::fakes
