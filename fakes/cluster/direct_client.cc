#include "fakes/cluster/direct_client.h"

namespace scrim::fakes {

void DirectClient::Put(const kube::Resource& resource, Json object) const {
  const kube::Key key = kube::KeyOf(object);
  const kube::Verb verb =
      store().Find(resource, key) == nullptr ? kube::Verb::kCreate : kube::Verb::kUpdate;
  Send({.verb = verb, .resource = resource, .key = key, .body = std::move(object)});
}

Result<void> DirectClient::Patch(const kube::Resource& resource, const kube::Key& key, Json patch,
                                 const std::string& subresource) const {
  return Send({kube::Verb::kMergePatch, resource, key, subresource, std::move(patch)});
}

void DirectClient::Delete(const kube::Resource& resource, const kube::Key& key,
                          Json options) const {
  Send({.verb = kube::Verb::kDelete, .resource = resource, .key = key, .body = std::move(options)});
}

Result<void> DirectClient::Send(const kube::Request& request) const {
  const kube::Reply reply = Serve(request);
  if (reply || reply.error().code == kube::Status::kNotFound) return {};
  env_.log.Warn("{}: {}", name_, reply.error().message);
  return Fail("its write was refused");
}

kube::WorkQueue::Job DirectClient::SynchronousJob(std::function<void(const kube::Key&)> work) {
  return [work = std::move(work)](const kube::Key& key) {
    work(key);
    return Result<void>();
  };
}

void PodChangeBatcher::Add(const kube::Key& key) {
  keys_.insert(key);
  if (timer_) return;
  timer_ = runtime_.After(500us * store_.All(kube::kPods).size(), [this] {
    timer_ = {};
    for (const kube::Key& due : std::exchange(keys_, {})) queue_.Add(due);
  });
}

Json ReadyPatch(bool ready) {
  Json patch;
  patch["status"]["conditions"][0] = {{"type", "Ready"}, {"status", ready ? "True" : "False"}};
  return patch;
}

}  // namespace scrim::fakes
