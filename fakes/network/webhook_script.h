#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/http.h"
#include "base/http_url.h"

namespace scrim::fakes {

/// What an autoscaler's webhook answers. With neither `replicas` nor `buffer`, the body is empty.
struct WebhookReply {
  Duration at{};  // From the start of the run.
  Duration delay{};
  std::optional<std::int64_t> replicas;
  std::optional<int> buffer;  // The replicas are this many more than the Allocated servers.
  int status = 200;
};

/// Stands in for an autoscaler's webhook.
struct WebhookScript {
  std::string name;
  /// It serves either one URL, or every port and path of `NAME.NAMESPACE.svc`.
  std::optional<http::Url> url;
  std::string service_host;
  std::vector<WebhookReply> replies;  // In the order of their times.

  struct Answer {
    http::Response response;
    Duration delay{};
  };

  bool Serves(const http::Url& called) const;

  /// Before its first reply's time, it asks for no change.
  Answer AnswerAt(Duration elapsed, const std::string& request_body) const;
};

}  // namespace scrim::fakes
