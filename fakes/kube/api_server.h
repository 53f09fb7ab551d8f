#pragma once

#include <set>
#include <string>

#include "base/runtime.h"
#include "fakes/kube/admission.h"
#include "fakes/kube/defaults.h"
#include "fakes/kube/object_store.h"
#include "fakes/kube/quota.h"

namespace scrim::fakes {

/// A model of kube-apiserver that answers at once and never fails. FakeApi adds the network, and
/// FaultyApi the faults. docs/fakes.md lists what it leaves out.
class ApiServer : NonCopyable {
 public:
  /// It starts with the namespaces `default` and `kube-system`.
  explicit ApiServer(Runtime& runtime, Kinds kinds = {});

  /// `user` is who the store's log says made the change.
  kube::Reply Serve(const kube::Request& request, const std::string& user);

  /// Stores an object from a cluster as it is, in place of any of its name, with only a new
  /// resourceVersion and any defaults that it lacks. It must have passed CheckShape.
  void Restore(Json object, const std::string& user);

  /// Writes go through it from now on. It must live as long as any are made.
  void SetAdmission(Admission& admission) { admission_ = &admission; }

  /// Pods may name this account in every namespace, as they may `default`.
  void AssumeServiceAccount(std::string name) { assumed_accounts_.insert(std::move(name)); }

  ObjectStore& store() { return store_; }
  const Kinds& kinds() const { return kinds_; }

 private:
  /// A request on its way through the server.
  struct Call {
    const kube::Request& request;
    const Kind& kind;
    const std::string& user;
    kube::Key key;
  };

  kube::Reply Create(const Call& call);
  std::string GenerateName(const kube::Resource& resource, const std::string& ns,
                           const std::string& prefix);
  tl::expected<void, kube::Status> AdmitPod(const Kind& kind, Json& pod) const;
  kube::Reply Patch(const Call& call, const Json& old);
  kube::Reply Update(const Call& call, const Json& old, Json object);
  kube::Reply Scale(const Call& call, const Json& old);
  kube::Reply Bind(const Call& call, Json pod);
  kube::Reply Delete(const Call& call, const Json& old);
  kube::Reply Commit(const Call& call, const Json& old, Json object);
  std::string NewUid();

  Runtime& runtime_;
  Kinds kinds_;
  ObjectStore store_;
  Quotas quotas_;
  std::set<std::string> assumed_accounts_{"default"};
  Defaults defaults_;
  Admission* admission_ = nullptr;
};

}  // namespace scrim::fakes
