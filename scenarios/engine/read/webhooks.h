#pragma once

#include "base/field.h"
#include "fakes/network/webhook_script.h"

namespace scrim::scenarios {

/// Reads the list `webhooks` at the top of a scenario.
std::vector<fakes::WebhookScript> ReadWebhooks(const Field& webhooks);

}  // namespace scrim::scenarios
