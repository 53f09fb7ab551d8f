#include "fakes/network/webhook_script.h"

#include <algorithm>

#include "base/json.h"

namespace scrim::fakes {

bool WebhookScript::Serves(const http::Url& called) const {
  if (url) return called == url;
  return (called.server.host + ".").starts_with(service_host + ".");
}

WebhookScript::Answer WebhookScript::AnswerAt(Duration elapsed,
                                              const std::string& request_body) const {
  const Json request = ParseJson(request_body).value_or(Json())["request"];
  Json response = {{"uid", request["uid"]}, {"scale", false}};
  const auto next = std::ranges::upper_bound(replies, elapsed, {}, &WebhookReply::at);
  if (next == replies.begin()) return {{200, Dump({{"response", response}})}};
  const WebhookReply& reply = *std::prev(next);
  if (!reply.replicas && !reply.buffer) return {{reply.status}, reply.delay};
  const auto allocated = request["status"]["allocatedReplicas"].number_or<std::int64_t>(0);
  response["scale"] = true;
  response["replicas"] = reply.replicas.value_or(allocated + reply.buffer.value_or(0));
  return {{reply.status, Dump({{"response", response}})}, reply.delay};
}

}  // namespace scrim::fakes
