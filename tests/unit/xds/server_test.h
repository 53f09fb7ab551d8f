#pragma once

#include "fakes/xds/client_messages.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"
#include "xds/server.h"

namespace scrim::tests {

/// A client that sends exactly what a test tells it to. A resource's bytes are `<name><version>`,
/// and a response is shown as `clusters: a1 b2 -c`.
class XdsServerTest : public testing::TestWithParam<xds::Variant> {
 protected:
  using enum xds::ResourceType;

  XdsServerTest() { Connect(); }

  static bool delta() { return GetParam() == xds::Variant::kDelta; }

  void Connect() {
    nonces_ = {};
    names_ = {};
    server_.Serve(std::make_unique<DirectSink>(*this));
  }

  void Put(xds::ResourceType type, const std::string& name, int version = 1,
           Strings dependencies = {}, bool only_by_name = false) {
    update_[{type, name}] = xds::MakeVersioned(
        {{type, name}, name + std::to_string(version), std::move(dependencies), only_by_name});
  }
  void Remove(xds::ResourceType type, const std::string& name) { update_[{type, name}] = nullptr; }

  /// Each of these returns the responses that it causes.
  std::string Commit() {
    store_.Apply(std::exchange(update_, {}));
    return TakeResponses();
  }

  std::string Send(xds::ResourceType type, xds::DiscoveryRequest request) {
    request.type_url = xds::UrlOf(type);
    auto receive = callbacks_.on_request;
    receive(fakes::EncodeRequest(GetParam(), request));
    return TakeResponses();
  }

  /// Subscribes to exactly these names. The same request ACKs or NACKs the last response.
  std::string Subscribe(xds::ResourceType type, const std::set<std::string>& names,
                        std::optional<std::string> rejection = {}) {
    xds::DiscoveryRequest request{.nonce = nonces_[type], .rejection = std::move(rejection)};
    const std::set<std::string> known = delta() ? names_[type] : std::set<std::string>();
    std::ranges::set_difference(names, known, std::back_inserter(request.names));
    std::ranges::set_difference(known, names, std::back_inserter(request.unsubscribe));
    names_[type] = names;
    return Send(type, request);
  }

  std::string Ack(xds::ResourceType type) { return Subscribe(type, names_[type]); }
  std::string Nack(xds::ResourceType type) { return Subscribe(type, names_[type], "bad"); }
  std::string TakeResponses() { return Join(std::exchange(responses_, {}), "; "); }

  class DirectSink final : public xds::Sink {
   public:
    explicit DirectSink(XdsServerTest& test) : test_(test) { ++test_.open_streams_; }
    ~DirectSink() override { --test_.open_streams_; }
    xds::Variant variant() const override { return GetParam(); }
    void Start(Callbacks callbacks) override { test_.callbacks_ = std::move(callbacks); }

    void Send(std::string bytes) override {
      test_.last_response_ = Must(fakes::DecodeResponse(GetParam(), bytes));
      const fakes::ReceivedResponse& response = test_.last_response_;
      test_.nonces_[response.type] = response.nonce;
      std::string& text = test_.responses_.emplace_back(xds::NameOf(response.type) + ":");
      for (const auto& resource : response.resources) text += " " + resource.bytes;
      for (const std::string& name : response.removed) text += " -" + name;
    }

   private:
    XdsServerTest& test_;
  };

  FakeApiFixture sim_;
  int open_streams_ = 0;
  xds::Store store_;
  xds::DiscoveryServer server_{sim_.env(), store_};
  xds::ResourceUpdate update_;
  xds::Sink::Callbacks callbacks_;
  xds::PerType<std::string> nonces_;
  xds::PerType<std::set<std::string>> names_;
  fakes::ReceivedResponse last_response_;
  Strings responses_;
};

}  // namespace scrim::tests
