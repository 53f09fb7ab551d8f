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
class Actor {
 public:
  Actor(Env env, ApiServer& server, std::string name)
      : env_(env), server_(server), name_(std::move(name)) {}

  ObjectStore& store() const { return server_.store(); }

  /// The object as a struct; nothing if there is none.
  template <typename T>
  std::optional<T> Find(const kube::Resource& resource, const kube::Key& key,
                        T (*read)(const Field&)) const {
    const kube::ObjectPtr object = store().Find(resource, key);
    if (object == nullptr) return std::nullopt;
    return Read(*object, read);
  }

  /// Every stored object has passed CheckShape, so this cannot fail.
  template <typename T>
  static T Read(const Json& object, T (*read)(const Field&)) {
    return Decode(object, read).value_or(T());
  }

  // Each logs a refusal, other than for an object that is gone. Patch then fails too, so that a job
  // can try again.
  void Put(const kube::Resource& resource, Json object) const;
  Result<void> Patch(const kube::Resource& resource, const kube::Key& key, Json patch,
                     const std::string& subresource = "") const;
  void Delete(const kube::Resource& resource, const kube::Key& key, Json options = {}) const;

  /// A job for a WorkQueue that is over when it returns.
  static kube::WorkQueue::Job AtOnce(std::function<void(const kube::Key&)> work);

 private:
  Result<void> Send(const kube::Request& request) const;

  Env env_;
  ApiServer& server_;
  std::string name_;
};

/// Adds keys to a queue after a wait that grows with the number of Pods. A job that reads every Pod
/// then runs a bounded number of times for a rollout of any size.
class PodBatches : Pinned {
 public:
  PodBatches(Runtime& runtime, const ObjectStore& store, kube::WorkQueue& queue)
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
