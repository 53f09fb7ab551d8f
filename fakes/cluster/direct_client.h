#pragma once

#include <functional>
#include <set>
#include <string>

#include "fakes/kube/api_server.h"
#include "kube/meta.h"
#include "kube/work_queue.h"

namespace scrim::fakes {

/// How Kubernetes's own controllers reach the API server in a simulation: they see its true state
/// and write at once. They are not under test, so they have no caches and suffer no faults.
class DirectClient {
 public:
  DirectClient(Env env, ApiServer& server, std::string name)
      : env_(env), server_(server), name_(std::move(name)) {}

  ObjectStore& store() const { return server_.store(); }

  /// The object as a struct; null if there is none.
  template <typename T>
  std::shared_ptr<const T> Find(const kube::Resource& resource, const kube::Key& key,
                                T (*read)(const Field&)) const {
    return TryDecode(store().Find(resource, key), read);
  }

  const std::string& name() const { return name_; }

  kube::Reply Serve(const kube::Request& request) const { return server_.Serve(request, name_); }

  // Each write logs a rejection, except NotFound. Patch and Send also return it as an error, so
  // that a job can try again.
  void Put(const kube::Resource& resource, Json object) const;
  Result<void> Patch(const kube::Resource& resource, const kube::Key& key, Json patch,
                     const std::string& subresource = "") const;
  void Delete(const kube::Resource& resource, const kube::Key& key, Json options = {}) const;
  Result<void> Send(const kube::Request& request) const;

  /// Wraps synchronous work as a job for a WorkQueue.
  static kube::WorkQueue::Job SynchronousJob(std::function<void(const kube::Key&)> work);

 private:
  Env env_;
  ApiServer& server_;
  std::string name_;
};

/// Adds keys to a queue after a wait that grows with the number of Pods. A job that reads every Pod
/// then runs a bounded number of times for a rollout of any size.
class PodChangeBatcher : NonCopyable {
 public:
  PodChangeBatcher(Runtime& runtime, const ObjectStore& store, kube::WorkQueue& queue)
      : runtime_(runtime), store_(store), queue_(queue) {}

  void Add(const kube::Key& key);

 private:
  Runtime& runtime_;
  const ObjectStore& store_;
  kube::WorkQueue& queue_;
  std::set<kube::Key> keys_;
  Timer timer_;
};

/// A patch for the status subresource of a Pod or Node.
Json ReadyPatch(bool ready);

}  // namespace scrim::fakes
