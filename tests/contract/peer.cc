#include "peer.h"

#include "fakes/cluster/garbage_collector.h"
#include "io/kube/http_api.h"
#include "io/os/disk_files.h"
#include "io/os/program.h"
#include "tests/support/fake_api_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

class FakePeer final : public Peer {
 public:
  // Its first versions have expired, as those of a real one have.
  FakePeer() { sim_.server.store().Compact(); }

  EventLoop& loop() override { return sim_.runtime; }
  kube::Api& api() override { return sim_.network; }

 private:
  FakeApiFixture sim_;
  fakes::GarbageCollector garbage_{sim_.env(), sim_.server};
};

class RealPeer final : public Peer {
 public:
  // A real server sends a bookmark just before a watch ends, so a short one saves a minute.
  explicit RealPeer(const std::string& kubeconfig)
      : api_(Must(io::HttpApi::Make(loop_, files_,
                                    Must(io::ReadKubeconfig(files_, {kubeconfig}, "")),
                                    {.watch_timeout = 8s}))) {}

  EventLoop& loop() override { return loop_; }
  kube::Api& api() override { return *api_; }

 private:
  io::DiskFiles files_;
  io::AsioLoop loop_;
  std::unique_ptr<io::HttpApi> api_;
};

}  // namespace

std::unique_ptr<Peer> Connect() {
  const std::string kubeconfig = io::EnvironmentVariable("CONTRACT_KUBECONFIG");
  if (kubeconfig.empty()) return std::make_unique<FakePeer>();
  return std::make_unique<RealPeer>(kubeconfig);
}

}  // namespace scrim::tests
