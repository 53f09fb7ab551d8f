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
constexpr std::size_t kMaxHeldBytes = 8 << 20;
constexpr std::size_t kMaxWriteBytes = 64 << 10;

/// nghttp2 copies both, and changes neither.
nghttp2_nv Header(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

std::string_view TextOf(const std::uint8_t* bytes, std::size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

/// nghttp2 keeps the frames, flow control and header tables. This moves bytes to and from it.
class GrpcClient final : public Client, public std::enable_shared_from_this<GrpcClient> {
 public:
  GrpcClient(AsioLoop& loop, boost::asio::ip::tcp::socket socket, rpc::Handler& handler)
      : Client(loop), loop_(loop), socket_(std::move(socket)), handler_(handler) {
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

  ~GrpcClient() override { nghttp2_session_del(session_); }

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

  void Shed() override {
    for (const auto& [id, call] : calls_) {
      if (call.held() > 0)
        Step(id, [](GrpcCall& shed) { shed.Refuse({rpc::Code::kResourceExhausted, kNoRoom}); });
    }
    FlushSoon();
  }

 private:
  static GrpcClient& Of(void* self) { return *static_cast<GrpcClient*>(self); }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame,
                      const std::uint8_t* name, std::size_t name_size, const std::uint8_t* value,
                      std::size_t value_size, std::uint8_t /*flags*/, void* self) {
    if (TextOf(name, name_size) == ":path")
      Of(self).Open(frame->hd.stream_id, TextOf(value, value_size));
    return 0;
  }

  static int OnData(nghttp2_session* /*session*/, std::uint8_t /*flags*/, std::int32_t id,
                    const std::uint8_t* data, std::size_t size, void* self) {
    Of(self).Step(id, [&](GrpcCall& call) { call.Receive(TextOf(data, size)); });
    return 0;
  }

  static int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* self) {
    const bool of_request = frame->hd.type == NGHTTP2_DATA || frame->hd.type == NGHTTP2_HEADERS;
    if (of_request && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      Of(self).Step(frame->hd.stream_id, [](GrpcCall& call) { call.ReceiveEnd(); });
    return 0;
  }

  static int OnStreamClose(nghttp2_session* /*session*/, std::int32_t id, std::uint32_t /*error*/,
                           void* self) {
    if (const auto call = Of(self).calls_.extract(id))
      Of(self).unfinished_bytes_ -= call.mapped().held();
    return 0;
  }

  static ssize_t OnBodyWanted(nghttp2_session* session, std::int32_t id, std::uint8_t* buffer,
                              std::size_t size, std::uint32_t* flags,
                              nghttp2_data_source* /*source*/, void* self) {
    GrpcCall& call = Of(self).calls_.at(id);
    const auto count = static_cast<ssize_t>(call.Take({buffer, size}));
    if (!call.finished()) return count > 0 ? count : ssize_t{NGHTTP2_ERR_DEFERRED};
    *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
    const nghttp2_nv ok = Header("grpc-status", "0");
    nghttp2_submit_trailer(session, id, &ok, 1);
    return count;
  }

  void Open(std::int32_t id, std::string_view method) {
    // Waking may come from inside one of nghttp2's callbacks, where it takes no call to send.
    const auto wake = [this, id] {
      nghttp2_session_resume_data(session_, id);
      FlushSoon();
    };
    const auto answer = [this, id] {
      Respond(id, calls_.at(id));
      FlushSoon();
    };
    const GrpcCall& call =
        calls_.try_emplace(id, handler_, std::string(method), wake, answer).first->second;
    if (call.answered()) Respond(id, call);
  }

  template <typename Action>
  void Step(std::int32_t id, Action action) {
    const auto found = calls_.find(id);
    if (found == calls_.end() || !found->second.receiving()) return;
    GrpcCall& call = found->second;
    unfinished_bytes_ -= call.held();
    action(call);
    if (call.receiving() && unfinished_bytes_ + call.held() > kMaxHeldBytes)
      call.Refuse({rpc::Code::kResourceExhausted, "unfinished messages take more than 8 MiB"});
    unfinished_bytes_ += call.held();
    if (call.answered()) Respond(id, call);
  }

  void Respond(std::int32_t id, const GrpcCall& call) {
    const std::string code = std::to_string(static_cast<int>(call.status().code));
    const std::string message = PercentEncode(call.status().message, " ,:;\"'()[]/=");
    const std::array headers{Header(":status", "200"), Header("content-type", "application/grpc"),
                             Header("grpc-status", code), Header("grpc-message", message)};
    const nghttp2_data_provider body{.read_callback = OnBodyWanted};
    // A refusal is headers alone. Otherwise the status follows the body.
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
    Hold(unfinished_bytes_);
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
    Enter(calls_.empty() ? Phase::kIdle : Phase::kAttended);
    if (bytes.empty()) return nghttp2_session_want_read(session_) == 0 ? Close() : void();
    writing_ = true;
    socket_.Write(std::move(bytes), [self = shared_from_this()](bool ok) {
      self->writing_ = false;
      ok ? self->Flush() : self->Close();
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
    return std::make_shared<GrpcClient>(loop, std::move(socket), handler);
  });
}

}  // namespace scrim::io
