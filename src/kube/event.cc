#include "kube/event.h"

#include "base/hash.h"

namespace scrim::kube {

Request CreateEventRequest(const Resource& resource, const Meta& object, const Event& event,
                           const std::string& component, Time now, std::string_view occasion) {
  const std::string identity = object.uid + event.reason + event.message + std::string(occasion);
  const std::string name = object.key.name + "." + Hex(Hash(identity));
  const Json time = FormatTime(now);
  Json created = {{"apiVersion", kEvents.version},
                  {"count", 1},
                  {"firstTimestamp", time},
                  {"involvedObject",
                   {{"apiVersion", resource.ApiVersion()},
                    {"kind", resource.kind},
                    {"name", object.key.name},
                    {"namespace", object.key.ns},
                    {"uid", object.uid}}},
                  {"kind", kEvents.kind},
                  {"lastTimestamp", time},
                  {"message", event.message},
                  {"metadata", {{"name", name}, {"namespace", object.key.ns}}},
                  {"reason", event.reason},
                  {"source", {{"component", component}}},
                  {"type", event.type == Event::Type::kWarning ? "Warning" : "Normal"}};
  return {.verb = Verb::kCreate,
          .resource = kEvents,
          .key = {.ns = object.key.ns},
          .body = std::move(created)};
}

void EventRecorder::Post(const Resource& resource, const Meta& object, const Event& event) {
  if (waiting_.size() == kMaxWaiting) waiting_.pop_front();
  waiting_.push_back(CreateEventRequest(resource, object, event, component_, env_.runtime.Now(),
                                        object.resource_version));
  if (!sending_) SendNext();
}

void EventRecorder::SendNext() {
  sending_ = {};
  if (waiting_.empty()) return;
  sending_ = api_.Send(std::move(waiting_.front()), [this](const Reply& reply) {
    const bool failed = !reply && reply.error().code != Status::kConflict;
    if (failed && !failing_) env_.log.Warn("cannot post Events: {}", reply.error().message);
    failing_ = failed;
    SendNext();
  });
  waiting_.pop_front();
}

}  // namespace scrim::kube
