#include "io/grpc/ads_call.h"

namespace scrim::io {
namespace {

// A client has one response of each type in flight. More means that it ACKs without reading.
constexpr std::size_t kMaxQueuedResponses = 8;

}  // namespace

class AdsCall::GrpcSink final : public xds::Sink {
 public:
  GrpcSink(std::shared_ptr<AdsCall> call, xds::Variant variant)
      : call_(std::move(call)), variant_(variant) {}

  ~GrpcSink() override {
    call_->callbacks_ = nullptr;
    call_->End({grpc::StatusCode::UNAVAILABLE, "the server closed the stream"});
  }

  xds::Variant variant() const override { return variant_; }

  void Start(Callbacks callbacks) override {
    call_->callbacks_ = std::make_shared<Callbacks>(std::move(callbacks));
    call_->ReadNext();
  }

  void Send(std::string response) override { call_->Write(std::move(response)); }

 private:
  std::shared_ptr<AdsCall> call_;
  xds::Variant variant_;
};

std::shared_ptr<AdsCall> AdsCall::Make(AsioLoop& loop, grpc::CallbackServerContext& context) {
  std::shared_ptr<AdsCall> call(new AdsCall(loop, context));
  call->self_ = call;
  return call;
}

std::unique_ptr<xds::Sink> AdsCall::SinkOf(std::shared_ptr<AdsCall> call, xds::Variant variant) {
  return std::make_unique<GrpcSink>(std::move(call), variant);
}

void AdsCall::ReadNext() {
  const std::lock_guard lock(mutex_);
  if (!ended_) StartRead(&request_);
}

void AdsCall::OnReadDone(bool ok) {
  grpc::Slice slice;
  if (!ok || !request_.DumpToSingleSlice(&slice).ok()) return End(grpc::Status::OK);
  request_.Clear();
  loop_.Post([self = self_, bytes = std::string(slice.begin(), slice.end())] {
    if (const auto callbacks = self->callbacks_) callbacks->on_request(bytes);
    self->ReadNext();
  });
}

void AdsCall::Write(std::string bytes) {
  const std::lock_guard lock(mutex_);
  if (ended_) return;
  if (responses_.size() == kMaxQueuedResponses)
    return EndLocked({grpc::StatusCode::RESOURCE_EXHAUSTED, "the client does not read"});
  auto* owned = new std::string(std::move(bytes));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* text) { delete static_cast<std::string*>(text); },
      owned);
  responses_.emplace_back(&slice, 1);
  if (responses_.size() == 1) StartWrite(&responses_.front());
}

void AdsCall::OnWriteDone(bool ok) {
  const std::lock_guard lock(mutex_);
  responses_.pop_front();
  if (!ok) EndLocked(grpc::Status::CANCELLED);
  if (!ended_ && !responses_.empty()) StartWrite(&responses_.front());
}

void AdsCall::End(const grpc::Status& status) {
  const std::lock_guard lock(mutex_);
  EndLocked(status);
}

void AdsCall::EndLocked(const grpc::Status& status) {
  if (ended_) return;
  ended_ = true;
  // The status would be queued behind a write that a stuck client never reads.
  if (!responses_.empty()) context_.TryCancel();
  Finish(status);
}

void AdsCall::OnDone() {
  // The thread that ended the call may not have let go of the mutex yet.
  { const std::lock_guard lock(mutex_); }
  loop_.Post([self = std::move(self_)] {
    if (const auto callbacks = self->callbacks_) callbacks->on_close();
  });
}

}  // namespace scrim::io
