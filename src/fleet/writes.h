#pragma once

#include "fleet/planner.h"
#include "kube/event.h"

namespace scrim::fleet {

struct Write {
  /// The Event that is posted if it succeeds.
  struct Report {
    kube::Resource resource;
    kube::Meta subject;
    kube::Notice notice;
  };

  kube::Request request;
  std::optional<Report> report;
};

/// What it takes to carry a plan out; nothing if all is as planned. The writes may go in any order.
/// `attempt` changes the name of a new set, which is otherwise the same for every writer.
std::vector<Write> WritesFor(const Family& family, const Plan& plan, int attempt);

/// The GameServer that a template gives, without a name or an owner.
Json ServerFrom(const model::Blueprint& blueprint);

}  // namespace scrim::fleet
