#include "io/http2/grpc_server.h"

#include <nghttp2/nghttp2.h>

#include <map>

#include "base/url.h"
#include "io/http2/grpc_call.h"
#include "io/tcp/listener.h"
#include "io/tcp/socket.h"

namespace scrim::io {
namespace {

constexpr std::uint32_t kMaxCalls = 1024;
constexpr std::size_t kMaxBufferedBytes = 8 << 20;
constexpr std::size_t kMaxWriteBytes = 64 << 10;

/// nghttp2 copies the name and value and does not modify them, so the const_cast is safe.
nghttp2_nv Header(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

std::string_view TextOf(const std::uint8_t* bytes, std::size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

/// Moves bytes between a socket and nghttp2, which handles frames, flow control and header tables.
class GrpcConnection final : public ServerConnection,
                             public std::enable_shared_from_this<GrpcConnection> {
 public:
  GrpcConnection(AsioLoop& loop, boost::asio::ip::tcp::socket socket, rpc::Handler& handler)
      : ServerConnection(loop), loop_(loop), socket_(std::move(socket)), handler_(handler) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, OnFrame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnStreamClose);
    nghttp2_option* options = nullptr;
    nghttp2_option_new(&options);
    nghttp2_option_set_no_closed_streams(options, 1);
    nghttp2_session_server_new2(&session_, callbacks, this, options);
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
  }

  ~GrpcConnection() override { nghttp2_session_del(session_); }

  void Start() override {
    const nghttp2_settings_entry limit{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, kMaxCalls};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, &limit, 1);
    Read();
    Flush();
  }

  void Close() override {
    closed_ = true;
    socket_.Close();
    calls_.clear();
  }

  void DropUnfinishedRequests() override {
    for (const auto& [id, call] : calls_) {
      if (call.buffered_bytes() > 0)
        UpdateCall(id, [](GrpcCall& dropped) {
          dropped.Refuse({rpc::Code::kResourceExhausted, kBufferLimitMessage});
        });
    }
    FlushSoon();
  }

 private:
  static GrpcConnection& FromUserData(void* self) { return *static_cast<GrpcConnection*>(self); }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame,
                      const std::uint8_t* name, std::size_t name_size, const std::uint8_t* value,
                      std::size_t value_size, std::uint8_t /*flags*/, void* self) {
    if (TextOf(name, name_size) == ":path")
      FromUserData(self).OpenCall(frame->hd.stream_id, TextOf(value, value_size));
    return 0;
  }

  static int OnData(nghttp2_session* /*session*/, std::uint8_t /*flags*/, std::int32_t id,
                    const std::uint8_t* data, std::size_t size, void* self) {
    FromUserData(self).UpdateCall(id, [&](GrpcCall& call) { call.Receive(TextOf(data, size)); });
    return 0;
  }

  static int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* self) {
    const bool is_request_frame =
        frame->hd.type == NGHTTP2_DATA || frame->hd.type == NGHTTP2_HEADERS;
    if (is_request_frame && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      FromUserData(self).UpdateCall(frame->hd.stream_id, [](GrpcCall& call) { call.ReceiveEnd(); });
    return 0;
  }

  static int OnStreamClose(nghttp2_session* /*session*/, std::int32_t id, std::uint32_t /*error*/,
                           void* self) {
    if (const auto call = FromUserData(self).calls_.extract(id))
      FromUserData(self).unfinished_bytes_ -= call.mapped().buffered_bytes();
    return 0;
  }

  static ssize_t OnBodyWanted(nghttp2_session* session, std::int32_t id, std::uint8_t* buffer,
                              std::size_t size, std::uint32_t* flags,
                              nghttp2_data_source* /*source*/, void* self) {
    GrpcCall& call = FromUserData(self).calls_.at(id);
    const auto count = static_cast<ssize_t>(call.TakeOutput({buffer, size}));
    if (!call.finished()) return count > 0 ? count : ssize_t{NGHTTP2_ERR_DEFERRED};
    *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
    const nghttp2_nv ok = Header("grpc-status", "0");
    nghttp2_submit_trailer(session, id, &ok, 1);
    return count;
  }

  void OpenCall(std::int32_t id, std::string_view method) {
    // This may run inside an nghttp2 callback, where sending is not allowed, so it flushes later.
    const auto wake = [this, id] {
      nghttp2_session_resume_data(session_, id);
      FlushSoon();
    };
    const auto answer = [this, id] {
      Respond(id, calls_.at(id));
      FlushSoon();
    };
    const GrpcCall& call =
        calls_.try_emplace(id, loop_, handler_, std::string(method), wake, answer).first->second;
    if (call.answered()) Respond(id, call);
  }

  template <typename Action>
  void UpdateCall(std::int32_t id, Action action) {
    const auto found = calls_.find(id);
    if (found == calls_.end() || !found->second.receiving()) return;
    GrpcCall& call = found->second;
    unfinished_bytes_ -= call.buffered_bytes();
    action(call);
    if (call.receiving() && unfinished_bytes_ + call.buffered_bytes() > kMaxBufferedBytes)
      call.Refuse({rpc::Code::kResourceExhausted, "unfinished messages take more than 8 MiB"});
    unfinished_bytes_ += call.buffered_bytes();
    if (call.answered()) Respond(id, call);
  }

  void Respond(std::int32_t id, const GrpcCall& call) {
    const std::string code = std::to_string(static_cast<int>(call.status().code));
    const std::string message = PercentEncode(call.status().message, " ,:;\"'()[]/=");
    const std::array headers{Header(":status", "200"), Header("content-type", "application/grpc"),
                             Header("grpc-status", code), Header("grpc-message", message)};
    const nghttp2_data_provider body{.read_callback = OnBodyWanted};
    // An error response has only headers. Otherwise the status follows the body, in trailers.
    const bool refused = call.status().code != rpc::Code::kOk;
    nghttp2_submit_response(session_, id, headers.data(), refused ? 4 : 2,
                            refused ? nullptr : &body);
  }

  void Read() {
    socket_.Read([self = shared_from_this()](std::string_view bytes) { self->OnRead(bytes); });
  }

  void OnRead(std::string_view bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    if (bytes.empty() || closed_ || nghttp2_session_mem_recv(session_, data, bytes.size()) < 0)
      return Close();
    SetBufferedBytes(unfinished_bytes_);
    Flush();
    if (!closed_) Read();
  }

  void FlushSoon() {
    if (!flush_) flush_ = loop_.After(0s, [this] { shared_from_this()->Flush(); });
  }

  void Flush() {
    flush_ = {};
    if (writing_ || closed_) return;
    std::string bytes;
    const std::uint8_t* data = nullptr;
    while (bytes.size() < kMaxWriteBytes) {
      const ssize_t count = nghttp2_session_mem_send(session_, &data);
      if (count < 0) return Close();
      if (count == 0) break;
      bytes += TextOf(data, count);
    }
    SetPhase(calls_.empty() ? Phase::kIdle : Phase::kServing);
    if (bytes.empty() && nghttp2_session_want_read(session_) == 0) return Close();
    if (bytes.empty()) return;
    writing_ = true;
    socket_.Write(std::move(bytes), [self = shared_from_this()](bool ok) {
      self->writing_ = false;
      if (!ok) return self->Close();
      self->Flush();
    });
  }

  AsioLoop& loop_;
  PlainSocket socket_;
  rpc::Handler& handler_;
  nghttp2_session* session_ = nullptr;
  std::map<std::int32_t, GrpcCall> calls_;
  std::size_t unfinished_bytes_ = 0;
  bool writing_ = false;
  bool closed_ = false;
  Timer flush_;
};

}  // namespace

Result<Handle> ServeGrpc(AsioLoop& loop, const HostPort& address, rpc::Handler& handler) {
  return Listen(loop, address, [&loop, &handler](boost::asio::ip::tcp::socket socket) {
    return std::make_shared<GrpcConnection>(loop, std::move(socket), handler);
  });
}

}  // namespace scrim::io
