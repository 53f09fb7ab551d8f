#include <boost/url/parse.hpp>

#include <map>

#include "base/tls.h"
#include "base/yaml/document.h"
#include "io/kube/cluster_config.h"

namespace scrim::io {
namespace {

/// The entries of all files, by section (`cluster`, `user`, `context`) and name.
struct Kubeconfig {
  std::string current_context;
  std::map<std::string, std::map<std::string, Document>> entries;

  Result<void> Merge(const Document& file) {
    return file.As([&](const Field& root) {
      if (current_context.empty()) current_context = root["current-context"].String();
      for (const std::string section : {"cluster", "user", "context"}) {
        const std::vector<Field> list = root[section + "s"].Items();
        for (std::size_t i = 0; i < list.size(); ++i) {
          entries[section].try_emplace(list[i].Required("name").String(),
                                       file.Subdocument({section + "s", std::to_string(i)}));
        }
      }
    });
  }

  /// Calls `read` with the entry's body and its file, against which relative paths are resolved.
  template <typename Read>
  Result<void> ReadEntry(const std::string& section, const std::string& name, const Strings& paths,
                         Read read) {
    const auto found = entries[section].find(name);
    if (found != entries[section].end()) {
      return found->second.As(
          [&](const Field& entry) { read(entry[section], found->second.file); });
    }
    Strings known;
    for (const auto& [other, entry] : entries[section]) known.push_back(other);
    return Fail("{}: there is no {} {}{}", Join(paths), section, Quote(name), Suggest(name, known));
  }
};

void RefuseKeys(const Field& body, const Strings& keys, std::string_view advice) {
  for (const std::string& key : keys) {
    const Json& value = body[key].json();
    const bool is_set = value.is_string() ? !body[key].String().empty() : !value.empty();
    if (is_set) body[key].Invalid(fmt::format("is not supported{}", advice));
  }
}

/// `<key>-data` inline, or else the file `<key>`.
InlineOrFile ReadInlineOrFile(const Field& body, const std::string& key, const std::string& file) {
  const Field data = body[key + "-data"];
  const Result<std::string> text = DecodeBase64(data.String());
  if (!text) data.Invalid(text.error().message);
  const std::string path = body[key].String();
  if (!data.String().empty() || path.empty()) return {.text = text.value_or("")};
  return {.path = ResolvePath(FolderOf(file), path)};
}

void ReadServer(const Field& field, ClusterConfig& config) {
  std::string text = field.String();
  if (text.find("://") == std::string::npos) text.insert(0, "https://");
  while (text.ends_with('/')) text.pop_back();
  const auto url = boost::urls::parse_uri(text);
  if (url && (url->scheme() == "https" || url->scheme() == "http")) {
    config.tls = url->scheme() == "https";
    config.path_prefix = std::string(url->encoded_path());
    std::string address(url->encoded_host_and_port());
    if (!url->has_port()) address += config.tls ? ":443" : ":80";
    config.address = HostPort::Parse(address).value_or(HostPort());
  }
  if (config.address.host.empty())
    field.Invalid(Quote(field.String()) + " is not a URL such as https://host:6443");
}

void ReadCluster(const Field& cluster, const std::string& file, ClusterConfig& config) {
  ReadServer(cluster.Required("server"), config);
  RefuseKeys(cluster, {"proxy-url"}, "");
  config.server_name = cluster["tls-server-name"].String();
  config.skip_verification = cluster["insecure-skip-tls-verify"].Bool();
  config.ca = ReadInlineOrFile(cluster, "certificate-authority", file);
  if (config.skip_verification && !(config.ca.text + config.ca.path).empty()) {
    cluster["insecure-skip-tls-verify"].Invalid("cannot stand beside a certificate authority");
  }
}

/// The cluster description passed to a plugin that sets `provideClusterInfo`, as GKE's does.
Json ClusterInfo(const Field& cluster, const std::string& ca) {
  Json info;
  for (const char* key : {"server", "tls-server-name", "insecure-skip-tls-verify"}) {
    if (cluster[key].present()) info[key] = cluster[key].json();
  }
  if (!ca.empty()) info["certificate-authority-data"] = EncodeBase64(ca);
  for (const Field& extension : cluster["extensions"].Items()) {
    if (extension["name"].String() == "client.authentication.k8s.io/exec")
      info["config"] = extension["extension"].json();
  }
  return info;
}

ExecPlugin ReadExec(const Field& exec, const std::string& file, const Json& cluster_info) {
  ExecPlugin plugin{.api_version = exec.Required("apiVersion").String(),
                    .install_hint = exec["installHint"].String()};
  exec["apiVersion"].Choice<int>(
      {"client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"});
  if (exec["interactiveMode"].String() == "Always")
    exec["interactiveMode"].Invalid("Always is not supported: plugins get no terminal");
  std::string program = exec.Required("command").String();
  // A command with a slash is a path relative to the kubeconfig. The result must keep a slash.
  if (program.find('/') != std::string::npos && !program.starts_with('/'))
    program = (FolderOf(file).empty() ? "." : FolderOf(file)) + "/" + program;
  ProcessCommand& command = plugin.command;
  command.arguments = exec["args"].StringList();
  command.arguments.insert(command.arguments.begin(), program);
  for (const Field& variable : exec["env"].Items())
    command.environment[variable.Required("name").String()] = variable["value"].String();
  Json info = {{"apiVersion", plugin.api_version},
               {"kind", "ExecCredential"},
               {"spec", {{"interactive", false}}}};
  if (exec["provideClusterInfo"].Bool()) info["spec"]["cluster"] = cluster_info;
  command.environment["KUBERNETES_EXEC_INFO"] = Dump(info);
  return plugin;
}

void ReadUser(const Field& user, const std::string& file, const Json& cluster_info,
              ClusterConfig& config) {
  // The usual message would quote what may be a token.
  if (user.json().is_string()) return user.Invalid("must be a map, such as {token: ...}");
  RefuseKeys(user, {"auth-provider", "username", "password"},
             "; use a token, a client certificate or an exec plugin");
  RefuseKeys(user, {"as-uid", "as-user-extra"}, "");
  const std::string token_file = user["tokenFile"].String();
  config.token = token_file.empty() ? InlineOrFile{.text = user["token"].String()}
                                    : InlineOrFile{.path = ResolvePath(FolderOf(file), token_file)};
  config.certificate = ReadInlineOrFile(user, "client-certificate", file);
  config.key = ReadInlineOrFile(user, "client-key", file);
  if (user["exec"].present()) config.exec = ReadExec(user["exec"], file, cluster_info);
  config.impersonated_user = user["as"].String();
  config.impersonated_groups = user["as-groups"].StringList();
}

}  // namespace

Result<ClusterConfig> ReadKubeconfig(Files& files, const Strings& paths,
                                     const std::string& context) {
  Kubeconfig merged{context};
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const Document file, ReadDocument(files, path));
    RETURN_IF_ERROR(merged.Merge(file));
  }
  if (merged.current_context.empty())
    return Fail("{}: there is no current-context; set one, or give --context", Join(paths));

  ClusterConfig config{.origin = "a context without a user in " + Join(paths)};
  std::string cluster_name;
  std::string user_name;
  Json cluster_info;
  RETURN_IF_ERROR(merged.ReadEntry("context", merged.current_context, paths,
                                   [&](const Field& body, const std::string& /*file*/) {
                                     cluster_name = body.Required("cluster").String();
                                     user_name = body["user"].String();
                                     if (!body["namespace"].String().empty())
                                       config.ns = body["namespace"].String();
                                   }));
  RETURN_IF_ERROR(merged.ReadEntry(
      "cluster", cluster_name, paths, [&](const Field& body, const std::string& file) {
        ReadCluster(body, file, config);
        cluster_info =
            ClusterInfo(body, config.ca.path.empty() ? config.ca.text
                                                     : files.Read(config.ca.path).value_or(""));
      }));
  if (user_name.empty()) return config;
  RETURN_IF_ERROR(
      merged.ReadEntry("user", user_name, paths, [&](const Field& body, const std::string& file) {
        config.origin = fmt::format("user {} in {}", Quote(user_name), file);
        ReadUser(body, file, cluster_info, config);
      }));
  return config;
}

}  // namespace scrim::io
