#pragma once

#include <grpcpp/generic/async_generic_service.h>

#include <deque>
#include <memory>
#include <mutex>

#include "io/loop/asio_loop.h"
#include "xds/sink.h"

namespace scrim::io {

/// One gRPC stream, passed between gRPC's threads and the loop. To bound its memory, it reads a
/// request only after the loop has handled the previous one, and ends if responses pile up.
class AdsCall final : public grpc::ServerGenericBidiReactor {
 public:
  /// It owns itself until gRPC is done with it.
  static std::shared_ptr<AdsCall> Make(AsioLoop& loop, grpc::CallbackServerContext& context);

  /// The loop's end of the stream. Call this once, on the loop.
  static std::unique_ptr<xds::Sink> SinkOf(std::shared_ptr<AdsCall> call, xds::Variant variant);

  void End(const grpc::Status& status);

  void OnReadDone(bool ok) override;
  void OnWriteDone(bool ok) override;
  void OnCancel() override { End(grpc::Status::CANCELLED); }
  void OnDone() override;

 private:
  class GrpcSink;

  AdsCall(AsioLoop& loop, grpc::CallbackServerContext& context) : loop_(loop), context_(context) {}

  void ReadNext();
  void Write(std::string bytes);
  void EndLocked(const grpc::Status& status);

  AsioLoop& loop_;
  grpc::CallbackServerContext& context_;
  std::shared_ptr<AdsCall> self_;
  grpc::ByteBuffer request_;
  std::shared_ptr<xds::Sink::Callbacks> callbacks_;  // Used only on the loop.

  std::mutex mutex_;
  std::deque<grpc::ByteBuffer> responses_;  // The first is being written.
  bool ended_ = false;
};

}  // namespace scrim::io
