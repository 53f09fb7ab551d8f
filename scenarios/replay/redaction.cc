#include "scenarios/replay/redaction.h"

#include <fmt/format.h>
#include <openssl/hmac.h>

#include <array>

#include "kube/meta.h"
#include "model/agones_keys.h"

namespace scrim::scenarios {
namespace {

std::string KeyedHash(const std::string& key, const std::string& value) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
       reinterpret_cast<const unsigned char*>(value.data()), value.size(), digest.data(), nullptr);
  return fmt::format("redacted-{:02x}", fmt::join(digest.begin(), digest.begin() + 12, ""));
}

/// Those that the controller sets, and by which a restored sidecar runs.
bool IsOfAgones(const std::string& container, const std::string& name) {
  if (name == "AGONES_SDK_GRPC_PORT" || name == "AGONES_SDK_HTTP_PORT") return true;
  return container == model::kSidecarContainer &&
         (name == "GAMESERVER_NAME" || name == "POD_NAMESPACE" || name == "FEATURE_GATES" ||
          name == "LOG_LEVEL" || name == "JOURNAL_FOLDER" || name == "REQUESTS_RATE_LIMIT" ||
          name == "REQUEST_RATE_LIMIT");
}

void RedactVariables(Json& container, const std::string& key) {
  const std::string name = StringAt(container, {"name"});
  for (Json& variable : container["env"]) {
    const std::string& value = StringAt(variable, {"value"});
    if (!value.empty() && !IsOfAgones(name, StringAt(variable, {"name"})))
      variable["value"] = KeyedHash(key, value);
  }
}

}  // namespace

// Templates nest, and each level has annotations and containers of its own.
void Redact(Json& object, const std::string& key) {
  if (!object.is_structured()) return;
  if (object.is_object()) object.erase(kube::kLastAppliedAnnotation);
  if (At(object, {"env"}).is_array()) RedactVariables(object, key);
  for (Json& inner : object) Redact(inner, key);
}

}  // namespace scrim::scenarios
