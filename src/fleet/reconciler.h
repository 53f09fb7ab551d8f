#pragma once

#include "fleet/families.h"
#include "kube/event.h"
#include "kube/work_queue.h"

namespace scrim::fleet {

/// Takes one pass for one family: plans, makes sure that the plan rests on all that has been made
/// so far, and writes. A creation has no precondition, so that is what keeps it from being
/// repeated.
class Reconciler : Pinned {
 public:
  /// `wake` asks for another pass. The arguments outlive the Reconciler.
  Reconciler(Env env, kube::Api& api, Families& families, std::function<void(const Root&)> wake)
      : env_(env),
        api_(api),
        families_(families),
        wake_(std::move(wake)),
        events_(env, api, "fleet-controller") {}

  /// A job for a queue.
  Handle Step(const Root& root, kube::WorkQueue::Done done);

  /// Another leader may have written since, so each family is surveyed before its next write.
  void Doubt();

 private:
  class Pass;

  /// An object that exists, and that our cache has yet to show.
  struct Awaited {
    kube::Resource resource;
    std::string version;
  };

  struct Memo {
    bool in_doubt = true;                    // Whether objects may exist that we know nothing of.
    std::map<std::string, Awaited> awaited;  // The latest of each resource.
    Time awaited_since;
    int set_attempt = 0;
    std::string taken_name;  // The last that a new set could not have.
    std::optional<model::Trouble> refusal;
    bool set_refused = false;  // Or a server was.
    Time retry_at;
    Backoff backoff{2s, 2min};
    Timer alarm;
  };

  Env env_;
  kube::Api& api_;
  Families& families_;
  std::function<void(const Root&)> wake_;
  kube::EventRecorder events_;
  std::map<Root, Memo> memos_;
};

}  // namespace scrim::fleet
