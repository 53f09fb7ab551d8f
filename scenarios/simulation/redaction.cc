#include "scenarios/simulation/redaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "base/http_url.h"
#include "base/text.h"
#include "base/tls.h"
#include "fakes/cluster/runnable_pod.h"
#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

/// A longer value keeps its length, since Kubernetes limits the size of annotations and objects.
constexpr std::size_t kLongValueBytes = 4096;

/// A shorter piece of a value may well be an ordinary word of the message.
constexpr std::size_t kMinRedactedPieceLength = 6;

constexpr std::array kRuleNameBySubject{"object", "sdkReply", "step", "secret", "url"};

bool IsCaBundle(const std::string& base64) {
  const std::string pem = DecodeBase64(base64).value_or("");
  return !pem.empty() && CheckTls({.ca = pem});
}

std::string RedactText(const Json& rule, const std::string& text,
                       const PlaceholderGenerator& placeholder_for) {
  if (rule.contains("$url") && http::Url::Parse(text)) return "http://" + placeholder_for(text);
  const std::size_t kept =
      rule.contains("$query") ? std::min(text.find('?'), text.size() - 1) + 1 : 0;
  if (kept == text.size()) return text;
  std::string replacement = text.substr(0, kept) + placeholder_for(text.substr(kept));
  if (text.size() > kLongValueBytes) replacement.resize(text.size(), 'x');
  return replacement;
}

}  // namespace

PlaceholderGenerator NumberedPlaceholders() {
  return
      [numbers = std::make_shared<std::map<std::string, std::size_t>>()](const std::string& value) {
        const std::size_t number = numbers->try_emplace(value, numbers->size() + 1).first->second;
        return fmt::format("redacted{:0{}}", number, number < 10'000 ? 4 : 8);
      };
}

Redaction::Redaction(Subject subject)
    : Redaction(RedactionRules()[kRuleNameBySubject[static_cast<int>(subject)]]) {}

Redaction::Redaction(const Json& rule) {
  if (rule.is_string()) {
    rule_ = &RedactionRules()[rule.text()];
  } else if (!rule.is_null()) {
    rule_ = &rule;
  }
}

Redaction Redaction::SelectRule(const Json& value) const {
  if (rule_ == nullptr) return *this;
  for (const auto& [name, choices] : At(*rule_, {"$if"}).members()) {
    if (std::ranges::count(choices.elements(), value[name]) > 0)
      return Redaction((*rule_)["$then"]).SelectRule(value);
  }
  return rule_->contains("$otherwise") ? Redaction((*rule_)["$otherwise"]) : *this;
}

Redaction Redaction::ForChild(const Json& value, const std::string& key) const {
  if (value.is_array() || key == "$contains") return *this;
  // The directives of a strategic patch hold only keywords and the names of fields.
  if (key == "$patch" || key == "$retainKeys") return {};
  const Json* rule = SelectRule(value).rule_;
  if (rule == nullptr) return {};
  const Json* inner = key.starts_with('$') ? nullptr : rule->find(key);
  if (inner == nullptr) inner = rule->find("$else");
  return Redaction(inner != nullptr ? *inner : RedactionRules()["hidden"]);
}

Json Redaction::Apply(Json value, const PlaceholderGenerator& placeholder_for) const {
  if (rule_ == nullptr) return value;
  if (value.is_array()) {
    for (Json& item : value.mutable_elements()) item = Apply(std::move(item), placeholder_for);
  } else if (value.is_object()) {
    Json shown = Json::object();
    for (const auto& [key, inner] : value.members()) {
      if (key == kube::kLastAppliedAnnotation) continue;
      if (key == "caBundle" && rule_->contains("$bundle") && IsCaBundle(inner.text())) continue;
      const bool only_sleeps = key == "preStop" && inner.size() == 1 && fakes::SleepOfHook(inner);
      shown[key] = only_sleeps ? inner : ForChild(value, key).Apply(inner, placeholder_for);
    }
    return shown;
  } else if (const std::string& text = value.text(); !text.empty()) {
    return RedactText(*rule_, text, placeholder_for);
  } else if (value.is_number() && rule_->contains("$numbers")) {
    placeholder_for(Dump(value));
    return 0;  // It stays a number, so that the API still rejects the object's type error.
  }
  return value;
}

std::string Redaction::RedactMessage(std::string message, const Json& value) const {
  Apply(value, [&message](std::string hidden) {
    // A message may escape these characters, so search for the pieces between them.
    const auto is_escaped = [](char c) {
      return static_cast<unsigned char>(c) < ' ' ||
             std::string_view("\"\\<>&").find(c) != std::string::npos;
    };
    std::ranges::replace_if(hidden, is_escaped, '\n');
    for (const std::string& piece : Split(hidden, '\n')) {
      if (piece.size() >= kMinRedactedPieceLength) ReplaceAll(message, piece, "redacted");
    }
    return hidden;
  });
  return message;
}

}  // namespace scrim::scenarios
