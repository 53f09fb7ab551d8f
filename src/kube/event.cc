#include "kube/event.h"

#include "base/hash.h"

namespace scrim::kube {

Request PostEvent(const Resource& resource, const Meta& object, const Notice& notice,
                  const std::string& component, Time now, std::string_view occasion) {
  const std::string identity = object.uid + notice.reason + notice.message + std::string(occasion);
  const std::string name = object.key.name + "." + Hex(Hash(identity));
  Json event = NewObject(kEvents, {object.key.ns, name});
  event["involvedObject"] = {{"apiVersion", resource.ApiVersion()},
                             {"kind", resource.kind},
                             {"namespace", object.key.ns},
                             {"name", object.key.name},
                             {"uid", object.uid}};
  event["type"] = notice.type == Notice::Type::kWarning ? "Warning" : "Normal";
  event["reason"] = notice.reason;
  event["message"] = notice.message;
  event["source"]["component"] = component;
  event["count"] = 1;
  event["firstTimestamp"] = event["lastTimestamp"] = FormatTime(now);
  return {.verb = Verb::kCreate,
          .resource = kEvents,
          .key = {.ns = object.key.ns},
          .body = std::move(event)};
}

void EventRecorder::Post(const Resource& resource, const Meta& object, const Notice& notice) {
  if (waiting_.size() == kMaxWaiting) waiting_.pop_front();
  waiting_.push_back(
      PostEvent(resource, object, notice, component_, env_.runtime.Now(), object.resource_version));
  if (!sending_) SendNext();
}

void EventRecorder::SendNext() {
  sending_ = {};
  if (waiting_.empty()) return;
  sending_ = api_.Send(std::move(waiting_.front()), [this](const Reply& reply) {
    const bool failed = !reply && reply.error().code != Status::kConflict;
    if (!std::exchange(failing_, failed) && failed)
      env_.log.Warn("cannot post Events: {}", reply.error().message);
    SendNext();
  });
  waiting_.pop_front();
}

}  // namespace scrim::kube
