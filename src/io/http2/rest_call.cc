#include "io/http2/rest_call.h"

#include <algorithm>

namespace scrim::io {

void RestCall::Receive(std::string_view bytes) {
  request_.body += bytes;
  if (request_.body.size() > kMaxMessageBytes) Answer({413, "the body is larger than 1 MiB\n"});
}

void RestCall::ReceiveEnd() {
  serving_ = handler_.Serve(request_).Await(runtime_, [this](http::Response response) {
    Answer(std::move(response));
    on_late_answer_();
  });
  std::string().swap(request_.body);
}

std::size_t RestCall::buffered_bytes() const {
  return request_.body.empty() ? 0 : request_.body.capacity();
}

void RestCall::Answer(http::Response response) {
  std::string().swap(request_.body);
  response_ = std::move(response);
  if (request_.method != "HEAD") unsent_ = response_->body;
}

Http2Call::Headers RestCall::ResponseHeaders() const {
  Headers headers{{":status", std::to_string(response_->status)},
                  {"content-type", std::string(response_->content_type)},
                  {"content-length", std::to_string(response_->body.size())}};
  if (response_->status == 429 || response_->status == 503)
    headers.emplace_back("retry-after", "1");
  for (const std::string& header : response_->headers) {
    const std::size_t colon = header.find(": ");
    headers.emplace_back(Lowercase(header.substr(0, colon)), header.substr(colon + 2));
  }
  return headers;
}

std::size_t RestCall::TakeOutput(std::span<std::uint8_t> buffer) {
  const std::size_t count = std::min(buffer.size(), unsent_.size());
  std::copy_n(unsent_.data(), count, buffer.data());
  unsent_.remove_prefix(count);
  return count;
}

}  // namespace scrim::io
