#include "fakes/kube/pod_admission/pod_admission.h"
#include "kube/meta.h"

namespace scrim::fakes {
namespace {

bool IsOneOf(const Json& value, std::initializer_list<std::string_view> allowed) {
  return std::ranges::count(allowed, value.text()) > 0;
}

/// The controls of the Pod Security Standards that a Pod breaks, and what breaks each.
class SecurityViolations {
 public:
  explicit SecurityViolations(const Json& spec) : spec_(spec), shared_(spec["securityContext"]) {
    for (const char* list : {"initContainers", "containers"})
      std::ranges::copy(spec[list].elements(), std::back_inserter(containers_));
  }

  void CheckBaseline() {
    for (const char* key : {"hostNetwork", "hostPID", "hostIPC"})
      AddIf(spec_[key] == true, "host namespaces", key);
    for (const Json& volume : spec_["volumes"].elements())
      AddIf(volume.contains("hostPath"), "hostPath volumes",
            "volume " + Quote(volume["name"].text()));
    for (const Json& sysctl : shared_["sysctls"].elements()) {
      const bool safe = IsOneOf(
          sysctl["name"],
          {"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.tcp_syncookies",
           "net.ipv4.ping_group_range", "net.ipv4.ip_unprivileged_port_start",
           "net.ipv4.ip_local_reserved_ports", "net.ipv4.tcp_keepalive_time",
           "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl",
           "net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem"});
      AddIf(!safe, "forbidden sysctls", sysctl["name"].text());
    }
    CheckBaselineContext(shared_, "pod");
    for (const Json& container : containers_) CheckBaselineContainer(container);
  }

  void CheckRestricted() {
    for (const Json& volume : spec_["volumes"].elements()) {
      for (const auto& [key, source] : volume.members()) {
        const bool allowed =
            IsOneOf(key, {"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral",
                          "image", "persistentVolumeClaim", "projected", "secret"});
        AddIf(!allowed, "restricted volume types", "volume " + Quote(volume["name"].text()));
      }
    }
    AddIf(shared_["runAsUser"] == 0, "runAsUser=0", "pod");
    AddIf(shared_["runAsNonRoot"] == false, "runAsNonRoot != true", "pod");
    for (const Json& container : containers_) CheckRestrictedContainer(container);
  }

  /// Empty if it breaks none.
  std::string Describe() const {
    Strings parts;
    for (const auto& [control, causes] : causes_)
      parts.push_back(fmt::format("{} ({})", control, Join({causes.begin(), causes.end()})));
    return Join(parts);
  }

 private:
  static std::string NameOf(const Json& container) {
    return "container " + Quote(container["name"].text());
  }

  void AddIf(bool broken, const char* control, const std::string& cause) {
    if (broken) causes_[control].insert(cause);
  }

  void CheckBaselineContext(const Json& context, const std::string& name) {
    AddIf(context["seccompProfile"]["type"] == "Unconfined", "seccompProfile", name);
    AddIf(context["appArmorProfile"]["type"] == "Unconfined", "forbidden AppArmor profile", name);
    AddIf(context["windowsOptions"]["hostProcess"] == true, "hostProcess", name);
    const Json& selinux = context["seLinuxOptions"];
    AddIf(!selinux["user"].text().empty() || !selinux["role"].text().empty() ||
              !IsOneOf(selinux["type"], {"", "container_t", "container_init_t", "container_kvm_t",
                                         "container_engine_t"}),
          "seLinuxOptions", name);
  }

  void CheckBaselineContainer(const Json& container) {
    const Json& context = container["securityContext"];
    const std::string name = NameOf(container);
    CheckBaselineContext(context, name);
    AddIf(context["privileged"] == true, "privileged", name);
    AddIf(context["procMount"] == "Unmasked", "procMount", name);
    for (const Json& port : container["ports"].elements())
      AddIf(port["hostPort"] > 0, "hostPort", name);
    for (const char* probe : {"livenessProbe", "readinessProbe", "startupProbe"}) {
      for (const char* handler : {"httpGet", "tcpSocket"})
        AddIf(!container[probe][handler]["host"].text().empty(), "probe or lifecycle host", name);
    }
    for (const Json& added : context["capabilities"]["add"].elements()) {
      const bool usual = IsOneOf(
          added, {"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
                  "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"});
      AddIf(!usual, "non-default capabilities", name);
    }
  }

  void CheckRestrictedContainer(const Json& container) {
    const Json& context = container["securityContext"];
    const std::string name = NameOf(container);
    const auto effective = [&](const char* key) -> const Json& {
      return context.contains(key) ? context[key] : shared_[key];
    };
    AddIf(effective("runAsNonRoot") != true, "runAsNonRoot != true", name);
    AddIf(context["runAsUser"] == 0, "runAsUser=0", name);
    if (spec_["os"]["name"] == "windows") return;
    AddIf(context["allowPrivilegeEscalation"] != false, "allowPrivilegeEscalation != false", name);
    AddIf(!IsOneOf(effective("seccompProfile")["type"], {"RuntimeDefault", "Localhost"}),
          "seccompProfile", name);
    const Json& capabilities = context["capabilities"];
    const auto is_extra = [](const Json& added) { return added != "NET_BIND_SERVICE"; };
    AddIf(std::ranges::count(capabilities["drop"].elements(), "ALL") == 0 ||
              std::ranges::any_of(capabilities["add"].elements(), is_extra),
          "unrestricted capabilities", name);
  }

  const Json& spec_;
  const Json& shared_;  // The Pod's own securityContext.
  Json::Elements containers_;
  std::map<std::string, std::set<std::string>> causes_;
};

}  // namespace

Result<void> AdmitByPodSecurity(const ObjectStore& store, const Json& pod) {
  const Json ns = store.Find(kube::kNamespaces, {.name = kube::KeyOf(pod).ns});
  const std::string& level =
      StringAt(ns, {"metadata", "labels", "pod-security.kubernetes.io/enforce"});
  if (level != "baseline" && level != "restricted") return {};
  SecurityViolations violations(pod["spec"]);
  violations.CheckBaseline();
  if (level == "restricted") violations.CheckRestricted();
  const std::string broken = violations.Describe();
  if (broken.empty()) return {};
  return Fail("violates PodSecurity \"{}:latest\": {}", level, broken);
}

}  // namespace scrim::fakes
