#pragma once

#include <optional>

#include "base/field.h"
#include "scenarios/replay/capture.h"

namespace scrim::scenarios {

/// The objects that an `audit.k8s.io` Event shows. Empty for a request that changed no replayed
/// kind. Adds a caveat if the log's level omits the content of a relevant write.
std::vector<Observation> ReadAuditEvent(const Field& event, const WriterClassifier& classifier,
                                        ReplayCaveats& caveats);

}  // namespace scrim::scenarios
