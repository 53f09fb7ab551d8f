#pragma once

#include "fakes/xds/client_messages.h"
#include "tests/support/simulation.h"
#include "tests/support/values.h"
#include "xds/server.h"

namespace scrim::tests {

/// A client that says exactly what a test tells it to. A resource's bytes are `<name><edition>`,
/// and a response reads as `clusters: a1 b2 -c`.
class XdsServerTest : public testing::TestWithParam<xds::Variant> {
 protected:
  using enum xds::Type;

  XdsServerTest() { Connect(); }

  static bool delta() { return GetParam() == xds::Variant::kDelta; }

  void Connect() {
    nonces_ = {};
    names_ = {};
    server_.Serve(std::make_unique<DirectSink>(*this));
  }

  void Put(xds::Type type, const std::string& name, int edition = 1, Strings needs = {},
           bool only_by_name = false) {
    update_[{type, name}] =
        xds::Seal({{type, name}, name + std::to_string(edition), std::move(needs), only_by_name});
  }
  void Remove(xds::Type type, const std::string& name) { update_[{type, name}] = nullptr; }

  /// Each of these returns the responses that it causes.
  std::string Commit() {
    store_.Apply(std::exchange(update_, {}));
    return Heard();
  }

  std::string Send(xds::Type type, xds::Request request) {
    request.type_url = xds::UrlOf(type);
    auto receive = callbacks_.on_request;
    receive(fakes::EncodeRequest(GetParam(), request));
    return Heard();
  }

  /// Asks for these names and no others, and answers the last response as it does.
  std::string Want(xds::Type type, const std::set<std::string>& names,
                   std::optional<std::string> rejection = {}) {
    xds::Request request{.nonce = nonces_[type], .rejection = std::move(rejection)};
    const std::set<std::string> known = delta() ? names_[type] : std::set<std::string>();
    std::ranges::set_difference(names, known, std::back_inserter(request.names));
    std::ranges::set_difference(known, names, std::back_inserter(request.unsubscribe));
    names_[type] = names;
    return Send(type, request);
  }

  std::string Ack(xds::Type type) { return Want(type, names_[type]); }
  std::string Nack(xds::Type type) { return Want(type, names_[type], "bad"); }
  std::string Heard() { return Join(std::exchange(heard_, {}), "; "); }

  class DirectSink final : public xds::Sink {
   public:
    explicit DirectSink(XdsServerTest& test) : test_(test) { ++test_.open_; }
    ~DirectSink() override { --test_.open_; }
    xds::Variant variant() const override { return GetParam(); }
    void Start(Callbacks callbacks) override { test_.callbacks_ = std::move(callbacks); }

    void Send(std::string bytes) override {
      const fakes::ReceivedResponse& response = test_.last_ =
          Must(fakes::DecodeResponse(GetParam(), bytes));
      test_.nonces_[response.type] = response.nonce;
      std::string& text = test_.heard_.emplace_back(xds::NameOf(response.type) + ":");
      for (const auto& resource : response.resources) text += " " + resource.bytes;
      for (const std::string& name : response.removed) text += " -" + name;
    }

   private:
    XdsServerTest& test_;
  };

  Simulation sim_;
  int open_ = 0;
  xds::Store store_;
  xds::Server server_{sim_.env(), store_};
  xds::Update update_;
  xds::Sink::Callbacks callbacks_;
  xds::PerType<std::string> nonces_;
  xds::PerType<std::set<std::string>> names_;
  fakes::ReceivedResponse last_;
  Strings heard_;
};

}  // namespace scrim::tests
