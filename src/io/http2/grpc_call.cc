#include "io/http2/grpc_call.h"

#include <algorithm>

#include "base/text.h"

namespace scrim::io {
namespace {

/// Whether the message is compressed, and its length in four bytes, the highest first.
constexpr std::size_t kPrefixBytes = 5;

std::size_t LengthIn(std::string_view prefix) {
  std::size_t length = 0;
  for (const char byte : prefix.substr(1, 4))
    length = length << 8 | static_cast<std::uint8_t>(byte);
  return length;
}

}  // namespace

GrpcCall::GrpcCall(rpc::Handler& handler, std::string method, Task on_more, Task on_late_answer)
    : handler_(handler),
      method_(std::move(method)),
      on_more_(std::move(on_more)),
      on_late_answer_(std::move(on_late_answer)),
      requests_(handler.Find(method_)) {
  if (!requests_) Refuse({rpc::Code::kUnimplemented, "unknown method " + Quote(method_)});
}

void GrpcCall::Receive(std::string_view bytes) {
  if (!receiving()) return;
  input_ += bytes;
  std::string_view rest = input_;
  while (receiving() && rest.size() >= kPrefixBytes) {
    const std::size_t length = LengthIn(rest);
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
  if (input_.size() >= kPrefixBytes) input_.reserve(kPrefixBytes + LengthIn(input_));
}

void GrpcCall::ReceiveEnd() {
  if (!receiving()) return;
  if (!input_.empty() || requests_ == rpc::Handler::Requests::kOne)
    return Refuse({rpc::Code::kInternal, "the request ended before its message did"});
  Answer();
}

void GrpcCall::Refuse(rpc::Status status) {
  answered_ = true;
  status_ = std::move(status);
  std::string().swap(input_);
}

void GrpcCall::Serve(std::string_view message) {
  serving_ = handler_.Serve(method_, message, [this](rpc::Outcome<rpc::Reply> reply) {
    OnReply(std::move(reply));
    if (awaiting_) on_late_answer_();
  });
  awaiting_ = !answered_ && requests_ == rpc::Handler::Requests::kOne;
}

void GrpcCall::OnReply(rpc::Outcome<rpc::Reply> reply) {
  if (!reply) return Refuse(std::move(reply.error()));
  reply_ = std::move(*reply);
  if (requests_ == rpc::Handler::Requests::kOne) Answer();
}

void GrpcCall::Answer() {
  answered_ = true;
  feed_ = std::move(reply_.feed);
  feed_ != nullptr ? feed_->OnMore(on_more_) : Frame(std::exchange(reply_.message, {}));
}

void GrpcCall::Frame(std::string_view message) {
  output_.assign(1, '\0');
  for (const int shift : {24, 16, 8, 0}) output_ += static_cast<char>(message.size() >> shift);
  output_ += message;
  sent_ = 0;
}

std::size_t GrpcCall::Take(std::span<std::uint8_t> buffer) {
  if (sent_ == output_.size() && feed_ != nullptr) {
    if (const auto message = feed_->Next()) Frame(*message);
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
