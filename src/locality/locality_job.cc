#include "locality/locality_job.h"

#include "kube/meta.h"
#include "locality/locality.h"

namespace scrim::locality {

LocalityJob::LocalityJob(Env env, kube::Api& api, Files& files, Options options,
                         std::function<void(const Result<void>&)> done)
    : env_(env), api_(api), files_(files), options_(std::move(options)), done_(std::move(done)) {
  deadline_ = env.runtime.After(options_.timeout, [this] {
    Finish(Fail("cannot read node {} within {}: {}", options_.node,
                FormatDuration(options_.timeout), last_error_));
  });
  FetchNode();
}

void LocalityJob::FetchNode() {
  pending_ = api_.Send({.resource = kube::kNodes, .key = {.name = options_.node}},
                       [this](const kube::Reply& reply) { OnReply(reply); });
}

void LocalityJob::OnReply(const kube::Reply& reply) {
  if (reply) return Finish(WriteFiles(kube::LabelsOf(*reply)));
  last_error_ = reply.error().message;
  if (!reply.error().IsTransient())
    return Finish(Fail("cannot read node {}: {}", options_.node, last_error_));
  env_.log.Warn("cannot read node {}, and will try again: {}", options_.node, last_error_);
  pending_ = env_.runtime.After(backoff_.Next(env_.runtime), [this] { FetchNode(); });
}

Result<void> LocalityJob::WriteFiles(const StringMap& labels) {
  const Locality locality = LocalityOf(labels);
  if (locality.region.empty() || locality.zone.empty()) {
    const std::string missing =
        fmt::format("node {} has no label topology.kubernetes.io/{}", options_.node,
                    locality.region.empty() ? "region" : "zone");
    if (options_.error_on_missing_labels) return Fail("{}", missing);
    env_.log.Warn("{}; nothing is written", missing);
    return {};
  }
  const std::string region = options_.prefix + locality.region;
  const std::string zone = options_.prefix + locality.zone;
  RETURN_IF_ERROR(files_.Write(options_.folder + "/region", region));
  RETURN_IF_ERROR(files_.Write(options_.folder + "/zone", zone));
  return files_.Write(options_.folder + "/locality",
                      fmt::format("--locality=region={},az={}", region, zone));
}

void LocalityJob::Finish(const Result<void>& result) {
  pending_ = {};
  deadline_ = {};
  done_(result);
}

}  // namespace scrim::locality
