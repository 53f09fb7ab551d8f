#include "kube/dry_run_api.h"

#include "kube/meta.h"

namespace scrim::kube {

Handle DryRunApi::Send(Request request, ReplyCallback done) {
  if (!IsWrite(request.verb)) return api_.Send(std::move(request), std::move(done));
  const bool creates = request.verb == Verb::kCreate;
  const char* verb = request.verb == Verb::kDelete ? "delete" : "change";
  const Key key{request.key.ns, creates ? KeyOf(request.body).name : request.key.name};
  // A new object may hold secrets, and what changes in an old one is the point.
  env_.log.Info("dry run: would {} {} {}{}", creates ? "create" : verb, request.resource.kind,
                key.ToString(), creates ? "" : ": " + Dump(request.body));
  return env_.runtime.After(0s, [done = std::move(done)] {
    done(tl::unexpected(Status{Status::kConflict, kReason, "this is a dry run"}));
  });
}

}  // namespace scrim::kube
