#include "fakes/xds/fake_sink.h"

#include "fakes/runtime/ordered_channel.h"

namespace scrim::fakes {

// A destroyed end has null callbacks. A callback may destroy its own end, so it runs from a copy.
struct FakeStream::SharedChannel {
  SharedChannel(Runtime& runtime, xds::Variant stream_variant)
      : variant(stream_variant), to_server(runtime), to_client(runtime) {}

  xds::Variant variant;
  OrderedChannel to_server;
  OrderedChannel to_client;
  std::shared_ptr<xds::Sink::Callbacks> server;
  std::shared_ptr<FakeStream::Callbacks> client;
};

class FakeStream::FakeSink final : public xds::Sink {
 public:
  explicit FakeSink(std::shared_ptr<SharedChannel> channel) : channel_(std::move(channel)) {}

  ~FakeSink() override {
    channel_->server = nullptr;
    channel_->to_client.Send([channel = channel_.get()] {
      if (const auto client = channel->client) client->on_close();
    });
  }

  xds::Variant variant() const override { return channel_->variant; }
  void Start(Callbacks callbacks) override {
    channel_->server = std::make_shared<Callbacks>(std::move(callbacks));
  }

  void Send(std::string response) override {
    channel_->to_client.Send([channel = channel_.get(), response = std::move(response)] {
      if (const auto client = channel->client) client->on_response(response);
    });
  }

 private:
  std::shared_ptr<SharedChannel> channel_;
};

FakeStream::FakeStream(Runtime& runtime, xds::Variant variant, Callbacks callbacks)
    : channel_(std::make_shared<SharedChannel>(runtime, variant)) {
  channel_->client = std::make_shared<Callbacks>(std::move(callbacks));
}

FakeStream::~FakeStream() {
  channel_->client = nullptr;
  channel_->to_server.Send([channel = channel_.get()] {
    if (const auto server = channel->server) server->on_close();
  });
}

std::unique_ptr<xds::Sink> FakeStream::TakeSink() { return std::make_unique<FakeSink>(channel_); }

void FakeStream::Send(std::string request) {
  channel_->to_server.Send([channel = channel_.get(), request = std::move(request)] {
    if (const auto server = channel->server) server->on_request(request);
  });
}

}  // namespace scrim::fakes
