#include "io/http2/http2_connection.h"

#include <nghttp2/nghttp2.h>

#include <map>

#include "io/http2/grpc_call.h"
#include "io/http2/rest_call.h"

namespace scrim::io {
namespace {

constexpr std::uint32_t kMaxCalls = 1024;
constexpr std::size_t kMaxBufferedBytes = 8 << 20;
constexpr std::size_t kMaxHeadBytes = 16 << 10;
constexpr std::size_t kMaxWriteBytes = 64 << 10;

/// nghttp2 copies the names and values and does not modify them, so the const_cast is safe.
std::vector<nghttp2_nv> ViewsOf(const Http2Call::Headers& headers) {
  const auto bytes = [](const std::string& text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  std::vector<nghttp2_nv> views;
  views.reserve(headers.size());
  for (const auto& [name, value] : headers)
    views.push_back({bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE});
  return views;
}

std::string_view TextOf(const std::uint8_t* bytes, std::size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

/// Moves bytes between a socket and nghttp2, which handles frames, flow control and header tables.
class Http2Connection final : public ServerConnection,
                              public std::enable_shared_from_this<Http2Connection> {
 public:
  Http2Connection(Runtime& runtime, std::unique_ptr<Socket> socket, std::string first_bytes,
                  rpc::Handler& grpc, http::Handler* rest)
      : ServerConnection(runtime),
        runtime_(runtime),
        socket_(std::move(socket)),
        first_bytes_(std::move(first_bytes)),
        grpc_(grpc),
        rest_(rest) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, OnBeginHeaders);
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

  ~Http2Connection() override { nghttp2_session_del(session_); }

  void Start() override {
    const nghttp2_settings_entry limit{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, kMaxCalls};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, &limit, 1);
    if (!first_bytes_.empty()) return OnRead(std::exchange(first_bytes_, {}));
    Read();
    Flush();
  }

  void Close() override {
    closed_ = true;
    socket_->Close();
    calls_.clear();
  }

  // A client sends the calls that we have not begun again by itself.
  void GoAway() override {
    nghttp2_submit_goaway(session_, NGHTTP2_FLAG_NONE,
                          nghttp2_session_get_last_proc_stream_id(session_), NGHTTP2_NO_ERROR,
                          nullptr, 0);
    FlushSoon();
  }

  void DropUnfinishedRequests() override {
    for (const auto& [id, call] : calls_) {
      if (call->buffered_bytes() > 0)
        UpdateCall(id, [](Http2Call& dropped) { dropped.RefuseOverLimit(kBufferLimitMessage); });
    }
    FlushSoon();
  }

 private:
  static Http2Connection& FromUserData(void* self) { return *static_cast<Http2Connection*>(self); }

  static int OnBeginHeaders(nghttp2_session* /*session*/, const nghttp2_frame* /*frame*/,
                            void* self) {
    FromUserData(self).head_ = {};
    FromUserData(self).head_bytes_ = 0;
    return 0;
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* /*frame*/,
                      const std::uint8_t* name, std::size_t name_size, const std::uint8_t* value,
                      std::size_t value_size, std::uint8_t /*flags*/, void* self) {
    const bool added =
        FromUserData(self).AddHeader(TextOf(name, name_size), TextOf(value, value_size));
    return added ? 0 : NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  }

  static int OnData(nghttp2_session* /*session*/, std::uint8_t /*flags*/, std::int32_t id,
                    const std::uint8_t* data, std::size_t size, void* self) {
    FromUserData(self).UpdateCall(id, [&](Http2Call& call) { call.Receive(TextOf(data, size)); });
    return 0;
  }

  static int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* self) {
    if (frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST)
      FromUserData(self).OpenCall(frame->hd.stream_id);
    const bool is_request_frame =
        frame->hd.type == NGHTTP2_DATA || frame->hd.type == NGHTTP2_HEADERS;
    if (is_request_frame && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      FromUserData(self).UpdateCall(frame->hd.stream_id,
                                    [](Http2Call& call) { call.ReceiveEnd(); });
    return 0;
  }

  static int OnStreamClose(nghttp2_session* /*session*/, std::int32_t id, std::uint32_t /*error*/,
                           void* self) {
    if (const auto call = FromUserData(self).calls_.extract(id))
      FromUserData(self).unfinished_bytes_ -= call.mapped()->buffered_bytes();
    return 0;
  }

  static ssize_t OnBodyWanted(nghttp2_session* session, std::int32_t id, std::uint8_t* buffer,
                              std::size_t size, std::uint32_t* flags,
                              nghttp2_data_source* /*source*/, void* self) {
    Http2Call& call = *FromUserData(self).calls_.at(id);
    const auto count = static_cast<ssize_t>(call.TakeOutput({buffer, size}));
    if (!call.finished()) return count > 0 ? count : ssize_t{NGHTTP2_ERR_DEFERRED};
    *flags |= NGHTTP2_DATA_FLAG_EOF;
    const Http2Call::Headers trailers = call.Trailers();
    if (trailers.empty()) return count;
    *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    nghttp2_submit_trailer(session, id, ViewsOf(trailers).data(), trailers.size());
    return count;
  }

  /// False if the headers are too large.
  bool AddHeader(std::string_view name, std::string_view value) {
    head_bytes_ += name.size() + value.size();
    if (head_bytes_ > kMaxHeadBytes) return false;
    if (name == ":method") {
      head_.method = value;
    } else if (name == ":path") {
      head_.path = value.substr(0, value.find('?'));
      head_.query = value.substr(std::min(head_.path.size() + 1, value.size()));
    } else if (!name.starts_with(':')) {
      const auto [header, first] = head_.headers.try_emplace(std::string(name));
      header->second.append(first ? "" : "\n").append(value);
    }
    return true;
  }

  void OpenCall(std::int32_t id) {
    // This may run inside an nghttp2 callback, where sending is not allowed, so it flushes later.
    const auto wake = [this, id] {
      nghttp2_session_resume_data(session_, id);
      FlushSoon();
    };
    const auto answer = [this, id] {
      Respond(id, *calls_.at(id));
      FlushSoon();
    };
    std::unique_ptr<Http2Call>& call = calls_[id];
    if (rest_ == nullptr ||
        ValueOf(head_.headers, "content-type").starts_with("application/grpc")) {
      call = std::make_unique<GrpcCall>(runtime_, grpc_, std::move(head_), wake, answer);
    } else {
      call = std::make_unique<RestCall>(runtime_, *rest_, std::move(head_), answer);
    }
    if (call->answered()) Respond(id, *call);
  }

  template <typename Action>
  void UpdateCall(std::int32_t id, Action action) {
    const auto found = calls_.find(id);
    if (found == calls_.end() || !found->second->receiving()) return;
    Http2Call& call = *found->second;
    unfinished_bytes_ -= call.buffered_bytes();
    action(call);
    if (call.receiving() && unfinished_bytes_ + call.buffered_bytes() > kMaxBufferedBytes)
      call.RefuseOverLimit("unfinished messages take more than 8 MiB");
    unfinished_bytes_ += call.buffered_bytes();
    if (call.answered()) Respond(id, call);
  }

  void Respond(std::int32_t id, const Http2Call& call) {
    const Http2Call::Headers headers = call.ResponseHeaders();
    const nghttp2_data_provider body{.read_callback = OnBodyWanted};
    nghttp2_submit_response(session_, id, ViewsOf(headers).data(), headers.size(),
                            call.finished() ? nullptr : &body);
  }

  void Read() {
    socket_->Read([self = shared_from_this()](std::string_view bytes) { self->OnRead(bytes); });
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
    if (!flush_) flush_ = runtime_.After(0s, [this] { shared_from_this()->Flush(); });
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
    socket_->Write(std::move(bytes), [self = shared_from_this()](bool ok) {
      self->writing_ = false;
      if (!ok) return self->Close();
      self->Flush();
    });
  }

  Runtime& runtime_;
  std::unique_ptr<Socket> socket_;
  std::string first_bytes_;
  rpc::Handler& grpc_;
  http::Handler* rest_;
  nghttp2_session* session_ = nullptr;
  http::Request head_;  // Of the request whose headers are arriving.
  std::size_t head_bytes_ = 0;
  std::map<std::int32_t, std::unique_ptr<Http2Call>> calls_;
  std::size_t unfinished_bytes_ = 0;
  bool writing_ = false;
  bool closed_ = false;
  Timer flush_;
};

}  // namespace

std::shared_ptr<ServerConnection> MakeHttp2Connection(Runtime& runtime,
                                                      std::unique_ptr<Socket> socket,
                                                      std::string first_bytes, rpc::Handler& grpc,
                                                      http::Handler* rest) {
  return std::make_shared<Http2Connection>(runtime, std::move(socket), std::move(first_bytes), grpc,
                                           rest);
}

}  // namespace scrim::io
