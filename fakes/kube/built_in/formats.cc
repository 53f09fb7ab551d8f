#include <re2/re2.h>

#include "base/ip_address.h"
#include "base/tls.h"
#include "fakes/kube/built_in/checks.h"
#include "kube/names.h"
#include "kube/quantity.h"

namespace scrim::fakes {
namespace {

/// Empty text passes, since Go cannot tell it from a missing field.
template <typename Predicate>
void ExpectText(const Field& field, Predicate holds, std::string_view wanted) {
  const std::string& text = field.json().text();
  if (!text.empty() && !holds(text))
    field.Invalid(fmt::format("must be {}, not {}", wanted, Quote(text)));
}

void ExpectMatch(const Field& field, const LazyRE2& pattern, std::string_view wanted) {
  ExpectText(
      field, [&pattern](const std::string& text) { return RE2::FullMatch(text, *pattern); },
      wanted);
}

void CheckDnsLabel(const Field& field) {
  ExpectText(field, kube::IsDnsLabel, "a lower-case DNS label of at most 63 characters");
}

void CheckDnsSubdomain(const Field& field) {
  ExpectText(field, kube::IsDnsSubdomain, "a lower-case DNS subdomain");
}

void CheckWildcardHost(const Field& field) {
  const auto is_host = [](const std::string& text) {
    return !IpAddress::Parse(text) &&
           kube::IsDnsSubdomain(text.starts_with("*.") ? text.substr(2) : text);
  };
  ExpectText(field, is_host, "a lower-case host name");
}

void CheckQualifiedName(const Field& field) {
  ExpectText(field, kube::IsQualifiedName, "a name such as tier or example.com/tier");
}

void CheckLabelValue(const Field& field) {
  ExpectText(field, kube::IsLabelValue, "a label value: up to 63 letters, digits and inner -_.");
}

void CheckPortName(const Field& field) {
  const auto is_name = [](const std::string& text) {
    return text.size() <= 15 && kube::IsDnsLabel(text) && text.find("--") == std::string::npos &&
           text.find_first_not_of("0123456789-") != std::string::npos;
  };
  ExpectText(field, is_name, "a port's name: up to 15 lower-case letters, digits and dashes");
}

void CheckPortNumberOrName(const Field& field) {
  if (!field.json().is_string()) {
    field.Int(0, 1, 65535);
  } else if (ParseInt(field.json().text())) {
    field.Invalid("is read as a port's name; write a number without quotes");
  }
  CheckPortName(field);
}

void CheckVariableName(const Field& field) {
  static const LazyRE2 kName{"[ -<>-~]+"};
  ExpectMatch(field, kName, "printable ASCII without =");
}

void CheckConfigKey(const Field& field) {
  const auto is_key = [](const std::string& text) {
    static const LazyRE2 kKey{"[-._a-zA-Z0-9]{1,253}"};
    return RE2::FullMatch(text, *kKey) && text != "." && !text.starts_with("..");
  };
  ExpectText(field, is_key, "a key of letters, digits and -_.");
}

void CheckHeaderName(const Field& field) {
  static const LazyRE2 kName{"[-A-Za-z0-9]+"};
  ExpectMatch(field, kName, "a header's name");
}

void CheckPodField(const Field& field) {
  static const LazyRE2 kPath{R"(metadata\.(name|namespace|uid|(labels|annotations)(\['[^']+'\])?)|)"
                             R"(spec\.(nodeName|serviceAccountName)|status\.(hostIP|podIP)s?)"};
  ExpectMatch(field, kPath, "a field that a Pod can show, such as metadata.name or status.podIP");
}

void CheckContainerResourceField(const Field& field) {
  static const LazyRE2 kPath{R"((limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+))"};
  ExpectMatch(field, kPath, "a resource such as limits.cpu");
}

void CheckContainerResource(const Field& field) {
  static const LazyRE2 kName{"cpu|memory|ephemeral-storage|hugepages-.+|.+/.+"};
  ExpectMatch(field, kName, "cpu, memory, ephemeral-storage or a name such as example.com/gpu");
  CheckQualifiedName(field);
}

void CheckQuotaResource(const Field& field) {
  static const LazyRE2 kName{
      R"(((requests|limits)\.)?(cpu|memory|ephemeral-storage)|(requests\.)?hugepages-.+|pods|)"
      R"(requests\.storage|services(\.nodeports|\.loadbalancers)?|configmaps|secrets|)"
      R"(resourcequotas|replicationcontrollers|persistentvolumeclaims|.+/.+)"};
  ExpectMatch(field, kName, "a resource that a quota can limit, such as requests.cpu or pods");
  CheckQualifiedName(field);
}

void CheckRelativePath(const Field& field) {
  const auto stays_inside = [](const std::string& text) {
    return !text.starts_with('/') && std::ranges::count(Split(text, '/'), "..") == 0;
  };
  ExpectText(field, stays_inside, "a relative path without ..");
}

void CheckAbsolutePath(const Field& field) {
  ExpectText(
      field, [](const std::string& text) { return text.starts_with('/'); }, "an absolute path");
}

void CheckIp(const Field& field) {
  ExpectText(
      field, [](const std::string& text) { return IpAddress::Parse(text).has_value(); },
      "an IP address");
}

void CheckCidr(const Field& field) {
  const auto is_range = [](const std::string& text) {
    const Strings parts = Split(text, '/');
    const std::optional<IpAddress> ip = IpAddress::Parse(parts[0]);
    const std::int64_t bits = parts.size() == 2 ? ParseInt(parts[1]).value_or(-1) : -1;
    return ip && bits >= 0 && bits <= (ip->IsV4() ? 32 : 128);
  };
  ExpectText(field, is_range, "a range such as 10.0.0.0/8");
}

// It leaves out the range of each field.
void CheckCron(const Field& field) {
  static const LazyRE2 kSchedule{
      R"(@(yearly|annually|monthly|weekly|daily|midnight|hourly|every .+)|)"
      R"(\s*([-*?,/0-9]+\s+){3}[-*?,/0-9a-zA-Z]+\s+[-*?,/0-9a-zA-Z]+\s*)"};
  ExpectMatch(field, kSchedule, "a schedule of five fields, such as 0 3 * * *");
}

void CheckQuantityText(const Field& field) {
  if (!kube::QuantityOf(field.json()))
    field.Invalid("must be a quantity such as 500m or 2Gi, not " + Dump(field.json()));
}

void CheckAmount(const Field& field) {
  if (kube::QuantityOf(field.json()).value_or(0) < 0) field.Invalid("must not be negative");
}

void CheckCountOrPercent(const Field& field) {
  static const LazyRE2 kPercent{"[0-9]+%"};
  if (field.json().text().empty()) field.Int();
  ExpectMatch(field, kPercent, "a number or a percentage");
}

void CheckCountOrShare(const Field& field) {
  CheckCountOrPercent(field);
  if (ParseInt(Split(field.json().text(), '%')[0]) > 100) field.Invalid("must be at most 100%");
}

void CheckTimeText(const Field& field) { field.AsTime(); }

void CheckBase64(const Field& field) {
  std::string text = field.json().text();
  std::erase_if(text, [](char c) { return c == '\n' || c == '\r'; });
  if (text.size() % 4 != 0 || !DecodeBase64(text)) field.Invalid("must be base64");
}

}  // namespace

const FieldChecks& FormatChecks() {
  static const FieldChecks kChecks{{"absolute-path", CheckAbsolutePath},
                                   {"amount", CheckAmount},
                                   {"byte", CheckBase64},
                                   {"cidr", CheckCidr},
                                   {"config-key", CheckConfigKey},
                                   {"container-resource", CheckContainerResource},
                                   {"container-resource-field", CheckContainerResourceField},
                                   {"count-or-percent", CheckCountOrPercent},
                                   {"count-or-share", CheckCountOrShare},
                                   {"cron", CheckCron},
                                   {"dns-label", CheckDnsLabel},
                                   {"dns-subdomain", CheckDnsSubdomain},
                                   {"header-name", CheckHeaderName},
                                   {"ip", CheckIp},
                                   {"label-value", CheckLabelValue},
                                   {"pod-field", CheckPodField},
                                   {"port", CheckPortNumberOrName},
                                   {"port-name", CheckPortName},
                                   {"qualified-name", CheckQualifiedName},
                                   {"quantity", CheckQuantityText},
                                   {"quota-resource", CheckQuotaResource},
                                   {"relative-path", CheckRelativePath},
                                   {"time", CheckTimeText},
                                   {"variable-name", CheckVariableName},
                                   {"wildcard-host", CheckWildcardHost}};
  return kChecks;
}

}  // namespace scrim::fakes
