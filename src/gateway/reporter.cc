#include "gateway/reporter.h"

namespace scrim::gateway {

using kube::Status;

Reporter::Reporter(Env env, kube::Api& api, kube::LeaderElection& election)
    : env_(env),
      api_(api),
      election_(election),
      queue_(env, "service", std::bind_front(&Reporter::Write, this)) {
  leadership_ = election.OnChange([this] {
    for (const auto& [key, entry] : reports_) queue_.Add(key);
  });
}

void Reporter::Report(const model::Service& service, const Plan& plan) {
  const kube::Key& key = service.meta.key;
  Entry entry{
      service.meta, {}, plan.HasHosts() && !service.annotations.contains(kReadyTimeAnnotation)};
  if (plan.warnings.empty() && !entry.lacks_ready_time) return Forget(key);
  Entry& known = reports_[key];
  for (const kube::Notice& warning : plan.warnings) {
    const bool is_new = known.service.uid != service.meta.uid || !known.posted.contains(warning);
    if (is_new) env_.log.Warn("service {}: {}", key.ToString(), warning.message);
    entry.posted[warning] = !is_new && known.posted[warning];
  }
  known = std::move(entry);
  queue_.Add(key);
}

Handle Reporter::Write(const kube::Key& key, kube::WorkQueue::Done done) {
  if (const auto found = reports_.find(key); found != reports_.end() && election_.leading()) {
    const Entry& entry = found->second;
    if (entry.lacks_ready_time) return SetReadyTime(entry, std::move(done));
    for (const auto& [warning, posted] : entry.posted) {
      if (!posted) return Post(entry, warning, std::move(done));
    }
  }
  done({});
  return {};
}

Handle Reporter::Post(const Entry& entry, const kube::Notice& warning, kube::WorkQueue::Done done) {
  return api_.Send(
      kube::PostEvent(kube::kServices, entry.service, warning, "scrim-gateway", env_.runtime.Now()),
      [this, service = entry.service, warning, done = std::move(done)](const kube::Reply& reply) {
        if (!reply && reply.error().code != Status::kConflict)
          return done(Fail("cannot post an Event: {}", reply.error().message));
        const auto found = reports_.find(service.key);
        if (found != reports_.end() && found->second.service.uid == service.uid &&
            found->second.posted.contains(warning)) {
          found->second.posted[warning] = true;
        }
        queue_.Add(service.key);
        done({});
      });
}

Handle Reporter::SetReadyTime(const Entry& entry, kube::WorkQueue::Done done) {
  // With the version as a precondition, a stale cache or a repeated write cannot move the time.
  Json patch;
  patch["metadata"]["resourceVersion"] = entry.service.resource_version;
  patch["metadata"]["annotations"][kReadyTimeAnnotation] = FormatTime(env_.runtime.Now());
  return api_.Send(
      {.verb = kube::Verb::kMergePatch,
       .resource = kube::kServices,
       .key = entry.service.key,
       .body = std::move(patch)},
      [this, service = entry.service, done = std::move(done)](const kube::Reply& reply) {
        // After a conflict or a deletion, the change that we missed is on its way to Report or
        // Forget.
        if (!reply && reply.error().code != Status::kConflict &&
            reply.error().code != Status::kNotFound) {
          return done(Fail("cannot set its ready time: {}", reply.error().message));
        }
        const auto found = reports_.find(service.key);
        if (found != reports_.end() &&
            found->second.service.resource_version == service.resource_version) {
          found->second.lacks_ready_time = false;
        }
        queue_.Add(service.key);
        done({});
      });
}

}  // namespace scrim::gateway
