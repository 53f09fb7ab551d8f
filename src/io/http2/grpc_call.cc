#include "io/http2/grpc_call.h"

#include <algorithm>
#include <map>

#include "base/url.h"

namespace scrim::io {
namespace {

/// A message's prefix is a compression flag and a four-byte big-endian length.
constexpr std::size_t kPrefixBytes = 5;

std::size_t MessageLengthOf(std::string_view prefix) {
  std::size_t length = 0;
  for (const char byte : prefix.substr(1, 4))
    length = length << 8 | static_cast<std::uint8_t>(byte);
  return length;
}

/// The header `grpc-timeout` is up to eight digits and a unit. Hours are as good as no deadline.
std::optional<Duration> TimeoutOf(std::string_view header) {
  static const std::map<char, Duration> kUnits{
      {'M', 1min}, {'S', 1s}, {'m', 1ms}, {'u', 1us}, {'n', 1ns}};
  if (header.empty() || header.size() > 9 || !kUnits.contains(header.back())) return std::nullopt;
  const std::optional<std::int64_t> count = ParseInt(header.substr(0, header.size() - 1));
  if (!count || *count < 0) return std::nullopt;
  return *count * kUnits.at(header.back());
}

}  // namespace

GrpcCall::GrpcCall(Runtime& runtime, rpc::Handler& handler, http::Request head, Task on_more,
                   Task on_late_answer)
    : runtime_(runtime),
      handler_(handler),
      method_(std::move(head.path)),
      metadata_(std::move(head.headers)),
      on_readable_(std::move(on_more)),
      on_late_answer_(std::move(on_late_answer)),
      request_kind_(handler.Find(method_)) {
  if (!request_kind_) Refuse({rpc::Code::kUnimplemented, "unknown method " + Quote(method_)});
}

void GrpcCall::Receive(std::string_view bytes) {
  if (!receiving()) return;
  input_ += bytes;
  std::string_view rest = input_;
  while (receiving() && rest.size() >= kPrefixBytes) {
    const std::size_t length = MessageLengthOf(rest);
    if (rest[0] != 0) return Refuse({rpc::Code::kUnimplemented, "messages must not be compressed"});
    if (length > kMaxMessageBytes)
      return Refuse({rpc::Code::kResourceExhausted, "the message is larger than 1 MiB"});
    if (rest.size() < kPrefixBytes + length) break;
    Serve(rest.substr(kPrefixBytes, length));
    rest.remove_prefix(kPrefixBytes + length);
  }
  if (!receiving()) rest = {};
  // A copy, so that a stream does not keep the memory of its largest message.
  if (rest.size() != input_.size()) std::string(rest).swap(input_);
  if (input_.size() >= kPrefixBytes) input_.reserve(kPrefixBytes + MessageLengthOf(input_));
}

void GrpcCall::ReceiveEnd() {
  if (!receiving()) return;
  if (!input_.empty() || request_kind_ == rpc::Handler::Requests::kOne)
    return Refuse({rpc::Code::kInternal, "the request ended before its message did"});
  StartResponse();
}

void GrpcCall::Refuse(rpc::Status status) {
  answered_ = true;
  status_ = std::move(status);
  std::string().swap(input_);
}

void GrpcCall::Serve(std::string_view message) {
  Future<rpc::StatusOr<rpc::Reply>> call = handler_.Serve(method_, message, metadata_);
  if (auto reply = call.TakeIfReady()) return OnReply(std::move(*reply));
  awaiting_reply_ = true;
  serving_ = std::move(call).Await(runtime_, [this](rpc::StatusOr<rpc::Reply> reply) {
    deadline_ = {};
    OnReply(std::move(reply));
    on_late_answer_();
  });
  // A client resets a call at its deadline, but a broken network does not deliver that.
  const std::optional<Duration> timeout = TimeoutOf(ValueOf(metadata_, "grpc-timeout"));
  if (!timeout) return;
  deadline_ = runtime_.After(*timeout, [this] {
    serving_ = {};
    Refuse({rpc::Code::kDeadlineExceeded, "the call's deadline has passed"});
    on_late_answer_();
  });
}

void GrpcCall::OnReply(rpc::StatusOr<rpc::Reply> reply) {
  if (!reply) return Refuse(std::move(reply.error()));
  reply_ = std::move(*reply);
  if (request_kind_ == rpc::Handler::Requests::kOne) StartResponse();
}

void GrpcCall::StartResponse() {
  answered_ = true;
  stream_ = std::move(reply_.stream);
  if (stream_ != nullptr) return stream_->OnReadable(on_readable_);
  FrameMessage(std::exchange(reply_.message, {}));
}

void GrpcCall::FrameMessage(std::string_view message) {
  output_.assign(1, '\0');
  for (const int shift : {24, 16, 8, 0}) output_ += static_cast<char>(message.size() >> shift);
  output_ += message;
  sent_ = 0;
}

Http2Call::Headers GrpcCall::ResponseHeaders() const {
  Headers headers{{":status", "200"}, {"content-type", "application/grpc"}};
  headers.insert(headers.end(), reply_.metadata.begin(), reply_.metadata.end());
  if (status_.code == rpc::Code::kOk) return headers;
  headers.emplace_back("grpc-status", std::to_string(static_cast<int>(status_.code)));
  headers.emplace_back("grpc-message", PercentEncode(status_.message, " ,:;\"'()[]/="));
  return headers;
}

std::size_t GrpcCall::TakeOutput(std::span<std::uint8_t> buffer) {
  if (sent_ == output_.size() && stream_ != nullptr) {
    if (const auto message = stream_->Next()) FrameMessage(*message);
  }
  const std::size_t count = std::min(buffer.size(), output_.size() - sent_);
  std::copy_n(output_.data() + sent_, count, buffer.data());
  sent_ += count;
  if (sent_ == output_.size()) {
    std::string().swap(output_);
    sent_ = 0;
  }
  return count;
}

}  // namespace scrim::io
