#include "model/canonical_template.h"

#include "base/text.h"
#include "kube/quantity.h"
#include "model/crds.h"

namespace scrim::model {
namespace {

bool IsOneOf(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, key) > 0;
}

/// Maps whose keys are the user's, so that an entry counts even with an empty value.
bool HasUserDefinedKeys(std::string_view key) {
  return IsOneOf(key,
                 {"labels", "annotations", "matchLabels", "nodeSelector", "counters", "lists"});
}

// Only for the listed keys is zero the default; `runAsUser: 0`, for example, is not.
bool IsDefaultValue(std::string_view key, const Json& value) {
  if (value.is_null() || key == "immutableReplicas") return true;
  if (value.is_structured()) return value.empty() && !key.ends_with("Selector");
  if (value.is_string()) return value.text().empty() || (key == "divisor" && value == "0");
  return (value == false || value == 0) &&
         IsOneOf(key, {"disabled", "readOnly", "hostNetwork", "hostPID", "hostIPC", "stdin",
                       "stdinOnce", "tty", "initialDelaySeconds", "periodSeconds", "timeoutSeconds",
                       "successThreshold", "failureThreshold", "hostPort", "initialCapacity"});
}

void Canonicalize(std::string_view parent, Json& value) {
  if (value.is_array()) {
    for (Json& item : value.mutable_elements()) Canonicalize("", item);
  }
  if (!value.is_object()) return;
  auto& fields = value.mutable_map();
  for (auto& [key, inner] : fields) {
    const bool is_quantity =
        IsOneOf(parent, {"limits", "requests", "overhead"}) ||
        (!HasUserDefinedKeys(parent) && IsOneOf(key, {"sizeLimit", "divisor"}));
    const auto amount = is_quantity ? kube::QuantityOf(inner) : std::nullopt;
    if (amount) inner = fmt::format("{:.17g}", *amount);
    Canonicalize(key, inner);
    if (key == "nodeSelector" && inner.empty()) inner = nullptr;
  }
  if (!HasUserDefinedKeys(parent))
    std::erase_if(fields,
                  [](const auto& field) { return IsDefaultValue(field.first, field.second); });
}

}  // namespace

Json CanonicalTemplate(Json server) {
  // Once the CRDs prune unknown fields, a Fleet and its set lose them at different times.
  DropUnknownPodFields(server);
  Canonicalize("", server);
  return server;
}

}  // namespace scrim::model
