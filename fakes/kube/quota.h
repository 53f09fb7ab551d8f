#pragma once

#include "fakes/kube/object_store.h"

namespace scrim::fakes {

/// Refuses a new object that would exceed a ResourceQuota's `pods` or `count/RESOURCE`.
tl::expected<void, kube::Status> CheckQuotas(const ObjectStore& store,
                                             const kube::Resource& resource, const kube::Key& key);

}  // namespace scrim::fakes
