#pragma once

#include <deque>
#include <optional>

#include "kube/meta.h"
#include "peer.h"
#include "tests/support/values.h"

namespace scrim::tests {

inline const kube::Resource kConfigMaps{"", "v1", "configmaps", "ConfigMap"};

// Custom resources: a Widget has the status subresource, and a Gadget does not.
inline const kube::Resource kWidgets{"contract.example", "v1", "widgets", "Widget"};
inline const kube::Resource kGadgets{"contract.example", "v1", "gadgets", "Gadget"};

/// Blocking calls to a Peer, in a namespace of the test's own.
class Contract : public testing::Test {
 protected:
  Contract();

  /// 200 for a success.
  static int Code(const kube::Reply& reply) { return reply ? 200 : reply.error().code; }

  kube::Reply Send(kube::Request request);
  kube::Reply TryCreate(const kube::Resource& resource, const std::string& name,
                        const std::string& yaml = "{}");
  Json Create(const kube::Resource& resource, const std::string& name,
              const std::string& yaml = "{}");
  kube::Reply Get(const kube::Resource& resource, const std::string& name);
  kube::Reply Update(const kube::Resource& resource, Json object,
                     const std::string& subresource = "");
  kube::Reply Patch(const kube::Resource& resource, const std::string& name,
                    const std::string& yaml, const std::string& subresource = "");
  kube::Reply Delete(const kube::Resource& resource, const std::string& name,
                     const std::string& options = "{}");
  kube::Reply List(const kube::Resource& resource, kube::Selectors selectors = {}, int limit = 0,
                   std::string token = "");

  /// Replaces the test's one watch.
  void Watch(const kube::Resource& resource, const std::string& version,
             kube::Selectors selectors = {});

  /// The next event that is no bookmark, as `ADDED name`; or `END` and its code.
  std::string Next();

  /// Whether it comes true within two minutes.
  bool Eventually(const std::function<bool()>& holds);

  /// Returns once the garbage collector has seen each ConfigMap so far.
  void AwaitCollector();

  std::unique_ptr<Peer> peer_ = Connect();
  std::string ns_;
  Json last_;  // The object of the last Next.
  Strings bookmarks_;

 private:
  void Define(const kube::Resource& resource, bool with_status);
  void Install(const kube::Resource& resource, const Json& definition);

  std::deque<std::pair<std::string, Json>> events_;
  Handle watch_;
};

}  // namespace scrim::tests
