#include "fakes/xds/fake_sink.h"

#include "fakes/runtime/wire.h"

namespace scrim::fakes {

// An end that is gone has no callbacks. A callback may destroy its own end, so it runs from a copy.
struct FakeStream::Link {
  Link(Runtime& runtime, xds::Variant its_variant)
      : variant(its_variant), to_server(runtime), to_client(runtime) {}

  xds::Variant variant;
  Wire to_server;
  Wire to_client;
  std::shared_ptr<xds::Sink::Callbacks> server;
  std::shared_ptr<FakeStream::Callbacks> client;
};

class FakeStream::FakeSink final : public xds::Sink {
 public:
  explicit FakeSink(std::shared_ptr<Link> link) : link_(std::move(link)) {}

  ~FakeSink() override {
    link_->server = nullptr;
    link_->to_client.Send([link = link_.get()] {
      if (const auto client = link->client) client->on_close();
    });
  }

  xds::Variant variant() const override { return link_->variant; }
  void Start(Callbacks callbacks) override {
    link_->server = std::make_shared<Callbacks>(std::move(callbacks));
  }

  void Send(std::string response) override {
    link_->to_client.Send([link = link_.get(), response = std::move(response)] {
      if (const auto client = link->client) client->on_response(response);
    });
  }

 private:
  std::shared_ptr<Link> link_;
};

FakeStream::FakeStream(Runtime& runtime, xds::Variant variant, Callbacks callbacks)
    : link_(std::make_shared<Link>(runtime, variant)) {
  link_->client = std::make_shared<Callbacks>(std::move(callbacks));
}

FakeStream::~FakeStream() {
  link_->client = nullptr;
  link_->to_server.Send([link = link_.get()] {
    if (const auto server = link->server) server->on_close();
  });
}

std::unique_ptr<xds::Sink> FakeStream::TakeSink() { return std::make_unique<FakeSink>(link_); }

void FakeStream::Send(std::string request) {
  link_->to_server.Send([link = link_.get(), request = std::move(request)] {
    if (const auto server = link->server) server->on_request(request);
  });
}

}  // namespace scrim::fakes
