#include "gateway/service_reporter.h"

namespace scrim::gateway {

using kube::Status;

ServiceReporter::ServiceReporter(Env env, kube::Api& api, kube::LeaderElection& election)
    : env_(env),
      api_(api),
      election_(election),
      queue_(env, "service", std::bind_front(&ServiceReporter::WriteNext, this)) {
  leadership_ = election.OnChange([this] {
    for (const auto& [key, report] : reports_) queue_.Add(key);
  });
}

void ServiceReporter::Report(const model::Service& service, const ServicePlan& plan) {
  const kube::Key& key = service.meta.key;
  ServiceReport report{
      service.meta, {}, plan.HasHosts() && !service.annotations.contains(kReadyTimeAnnotation)};
  if (plan.warnings.empty() && !report.lacks_ready_time) return Forget(key);
  ServiceReport& known = reports_[key];
  for (const kube::Event& warning : plan.warnings) {
    const bool is_new = known.service.uid != service.meta.uid || !known.posted.contains(warning);
    if (is_new) env_.log.Warn("service {}: {}", key.ToString(), warning.message);
    report.posted[warning] = !is_new && known.posted[warning];
  }
  known = std::move(report);
  queue_.Add(key);
}

Future<Result<void>> ServiceReporter::WriteNext(const kube::Key& key) {
  if (const auto found = reports_.find(key); found != reports_.end() && election_.leading()) {
    const ServiceReport& report = found->second;
    if (report.lacks_ready_time) return SetReadyTime(report);
    for (const auto& [warning, posted] : report.posted) {
      if (!posted) return PostWarning(report, warning);
    }
  }
  return {};
}

Future<Result<void>> ServiceReporter::PostWarning(const ServiceReport& report,
                                                  const kube::Event& warning) {
  return kube::Call(api_, kube::CreateEventRequest(kube::kServices, report.service, warning,
                                                   "scrim-gateway", env_.runtime.Now()))
      .Then<Result<void>>(
          [this, service = report.service, warning](const kube::Reply& reply) -> Result<void> {
            if (!reply && reply.error().code != Status::kConflict)
              return Fail("cannot post an Event: {}", reply.error().message);
            const auto found = reports_.find(service.key);
            if (found != reports_.end() && found->second.service.uid == service.uid &&
                found->second.posted.contains(warning)) {
              found->second.posted[warning] = true;
            }
            queue_.Add(service.key);
            return {};
          });
}

Future<Result<void>> ServiceReporter::SetReadyTime(const ServiceReport& report) {
  // With the version as a precondition, a stale cache or a repeated write cannot move the time.
  Json patch;
  patch["metadata"]["resourceVersion"] = report.service.resource_version;
  patch["metadata"]["annotations"][kReadyTimeAnnotation] = FormatTime(env_.runtime.Now());
  return kube::Call(api_, {.verb = kube::Verb::kMergePatch,
                           .resource = kube::kServices,
                           .key = report.service.key,
                           .body = std::move(patch)})
      .Then<Result<void>>(
          [this, service = report.service](const kube::Reply& reply) -> Result<void> {
            // After a conflict or a deletion, the watch will deliver the change that we missed to
            // Report or Forget.
            if (!reply && reply.error().code != Status::kConflict &&
                reply.error().code != Status::kNotFound) {
              return Fail("cannot set its ready time: {}", reply.error().message);
            }
            const auto found = reports_.find(service.key);
            if (found != reports_.end() &&
                found->second.service.resource_version == service.resource_version) {
              found->second.lacks_ready_time = false;
            }
            queue_.Add(service.key);
            return {};
          });
}

}  // namespace scrim::gateway
