#include "fakes/runtime/memory_files.h"
#include "io/kube/cluster_config.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

Result<io::ClusterConfig> ConfigWith(const std::string& cluster, const std::string& user,
                                     const std::string& context = "") {
  fakes::MemoryFiles files({{"home/config", fmt::format(R"(current-context: main
contexts: [{{name: main, context: {{cluster: c, user: u, namespace: games}}}}]
clusters: [{{name: c, cluster: {{{}}}}}]
users: [{{name: u, user: {{{}}}}}]
)",
                                                        cluster, user)}});
  return io::ReadKubeconfig(files, {"home/config"}, context);
}

TEST(Kubeconfig, ServerTakesEveryUsualForm) {
  for (const auto& [url, want] :
       StringMap{{"https://a.example", "a.example:443 "},
                 {"https://[fd00::1]:6443/", "[fd00::1]:6443 "},
                 {"https://[fd00::1]", "[fd00::1]:443 "},
                 {"http://localhost", "localhost:80 "},
                 {"a.example:6443", "a.example:6443 "},
                 {"https://r.example/k8s/clusters/c", "r.example:443 /k8s/clusters/c"}}) {
    const io::ClusterConfig config = Must(ConfigWith("server: '" + url + "'", ""));
    EXPECT_EQ(config.address.ToString() + " " + config.path_prefix, want);
    EXPECT_EQ(config.ns, "games");
  }
}

TEST(Kubeconfig, PluginGetsItsArgumentsEnvironmentAndCluster) {
  const io::ProcessCommand command =
      Must(ConfigWith("server: 'https://a', certificate-authority-data: UEVNMQ==", R"(exec: {
      apiVersion: client.authentication.k8s.io/v1beta1, command: bin/login, args: [get-token],
      env: [{name: PROFILE, value: games}], provideClusterInfo: true, interactiveMode: IfAvailable})"))
          .exec.value()
          .command;
  EXPECT_THAT(command.arguments, testing::ElementsAre("home/bin/login", "get-token"));
  EXPECT_EQ(command.environment.at("PROFILE"), "games");
  EXPECT_EQ(MustParse(command.environment.at("KUBERNETES_EXEC_INFO"))["spec"],
            Yaml("{interactive: false, cluster: {server: 'https://a', certificate-authority-data: "
                 "UEVNMQ==}}"));
}

TEST(Kubeconfig, MistakesAndWhatIsNotSupportedAreNamed) {
  EXPECT_EQ(ErrorOf(ConfigWith("server: a", "", "mian")),
            "home/config: there is no context \"mian\" (did you mean \"main\"?)");
  EXPECT_THAT(ErrorOf(ConfigWith("server: a", "auth-provider: {name: gcp}")),
              testing::StartsWith("home/config:4:26: user.auth-provider: is not supported"));
  EXPECT_THAT(ErrorOf(ConfigWith("server: a, proxy-url: b", "")),
              testing::HasSubstr("proxy-url: is not supported"));
  EXPECT_THAT(ErrorOf(ConfigWith("server: 'ftp://a'", "")), testing::HasSubstr("is not a URL"));
  EXPECT_THAT(ErrorOf(ConfigWith("server: a", "client-key-data: '%%%'")),
              testing::HasSubstr("is not base64"));
}

}  // namespace
}  // namespace scrim::tests
