#pragma once

#include <optional>

#include "base/field.h"
#include "scenarios/replay/capture.h"

namespace scrim::scenarios {

/// What an `audit.k8s.io` Event shows of an object. Nothing for a request that changed none of the
/// kinds that a replay takes; a remark says so if the log's level hides a change that matters.
std::vector<Sighting> ReadAuditEvent(const Field& event, const Writers& writers, Remarks& remarks);

}  // namespace scrim::scenarios
