#include "tests/support/fake_api_fixture.h"

#include "kube/meta.h"
#include "tests/support/values.h"

namespace scrim::tests {

void FakeApiFixture::Put(const Json& object) {
  const kube::Resource& resource = server.kinds().Of(object)->resource;
  kube::Key key = kube::KeyOf(object);
  if (resource.namespaced && key.ns.empty()) key.ns = "default";
  if (resource.namespaced) {
    server.Serve({.verb = kube::Verb::kCreate,
                  .resource = kube::kNamespaces,
                  .body = kube::NewObject(kube::kNamespaces, {.name = key.ns})},
                 "test");
  }
  const bool exists = server.store().Find(resource, key) != nullptr;
  Must(server.Serve({.verb = exists ? kube::Verb::kUpdate : kube::Verb::kCreate,
                     .resource = resource,
                     .key = key,
                     .body = object},
                    "test"));
}

void FakeApiFixture::Remove(const kube::Resource& resource, const kube::Key& key) {
  Must(server.Serve({.verb = kube::Verb::kDelete, .resource = resource, .key = key}, "test"));
}

}  // namespace scrim::tests
