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
        for (const Field& entry : root[section + "s"].Items()) {
          const std::string name = entry.Required("name").String();
          if (entry.present()) entries[section].try_emplace(name, file.Part(entry.Path()));
        }
      }
    });
  }

  /// `read` takes the entry's body, and the folder where its relative paths start.
  template <typename Read>
  Result<void> With(const std::string& section, const std::string& name, const Strings& paths,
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
    if (value.is_string() ? !body[key].String().empty() : !value.empty())
      body[key].Invalid(fmt::format("is not supported{}", advice));
  }
}

/// `<key>-data` inline, or else the file `<key>`.
Source ReadSource(const Field& body, const std::string& key, const std::string& file) {
  const Field data = body[key + "-data"];
  const Result<std::string> text = DecodeBase64(data.String());
  if (!text) data.Invalid(text.error().message);
  const std::string path = body[key].String();
  if (!data.String().empty() || path.empty()) return {.text = text.value_or("")};
  return {.path = Resolve(FolderOf(file), path)};
}

void ReadServer(const Field& field, ClusterConfig& config) {
  std::string rest = field.String();
  config.tls = !rest.starts_with("http://");
  if (rest.starts_with("https://") || !config.tls) rest.erase(0, rest.find("//") + 2);
  while (rest.ends_with('/')) rest.pop_back();
  const std::string authority = rest.substr(0, rest.find('/'));
  config.path_prefix = rest.substr(authority.size());
  const bool has_port = authority.find(':') != std::string::npos && !authority.ends_with(']');
  config.address = HostPort::Parse(has_port ? authority : authority + (config.tls ? ":443" : ":80"))
                       .value_or(HostPort());
  if (config.address.host.empty())
    field.Invalid(Quote(field.String()) + " is not a URL such as https://host:6443");
}

void ReadCluster(const Field& cluster, const std::string& file, ClusterConfig& config) {
  ReadServer(cluster.Required("server"), config);
  RefuseKeys(cluster, {"proxy-url"}, "");
  config.server_name = cluster["tls-server-name"].String();
  config.skip_verification = cluster["insecure-skip-tls-verify"].Bool();
  config.ca = ReadSource(cluster, "certificate-authority", file);
  if (config.skip_verification && !(config.ca.text + config.ca.path).empty()) {
    cluster["insecure-skip-tls-verify"].Invalid("cannot stand beside a certificate authority");
  }
}

/// What a plugin that sets `provideClusterInfo`, as GKE's does, is told.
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
  // With a slash it is a path, which starts at the kubeconfig and must keep a slash.
  if (program.find('/') != std::string::npos && !program.starts_with('/'))
    program = (FolderOf(file).empty() ? "." : FolderOf(file)) + "/" + program;
  Command& command = plugin.command;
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
  config.token = token_file.empty() ? Source{.text = user["token"].String()}
                                    : Source{.path = Resolve(FolderOf(file), token_file)};
  config.certificate = ReadSource(user, "client-certificate", file);
  config.key = ReadSource(user, "client-key", file);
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
  RETURN_IF_ERROR(merged.With("context", merged.current_context, paths,
                              [&](const Field& body, const std::string& /*file*/) {
                                cluster_name = body.Required("cluster").String();
                                user_name = body["user"].String();
                                if (!body["namespace"].String().empty())
                                  config.ns = body["namespace"].String();
                              }));
  RETURN_IF_ERROR(
      merged.With("cluster", cluster_name, paths, [&](const Field& body, const std::string& file) {
        ReadCluster(body, file, config);
        cluster_info =
            ClusterInfo(body, config.ca.path.empty() ? config.ca.text
                                                     : files.Read(config.ca.path).value_or(""));
      }));
  if (user_name.empty()) return config;
  RETURN_IF_ERROR(
      merged.With("user", user_name, paths, [&](const Field& body, const std::string& file) {
        config.origin = fmt::format("user {} in {}", Quote(user_name), file);
        ReadUser(body, file, cluster_info, config);
      }));
  return config;
}

}  // namespace scrim::io
