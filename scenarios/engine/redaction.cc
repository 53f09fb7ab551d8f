#include "scenarios/engine/redaction.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include "base/text.h"
#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

/// A longer value keeps its length, since Kubernetes limits the size of annotations and objects.
constexpr std::size_t kLongValueBytes = 4096;

/// A shorter piece of a value is as likely to be a word of the message.
constexpr std::size_t kShortestScrubbed = 6;

}  // namespace

StandIn NumberedStandIns() {
  return
      [numbers = std::make_shared<std::map<std::string, std::size_t>>()](const std::string& value) {
        const std::size_t number = numbers->try_emplace(value, numbers->size() + 1).first->second;
        return fmt::format("redacted{:0{}}", number, number < 10'000 ? 4 : 8);
      };
}

Redaction::Redaction(Subject subject)
    : Redaction(
          RedactionRules()[std::array{"object", "sdkReply", "step"}[static_cast<int>(subject)]]) {}

Redaction::Redaction(const Json& rule) {
  if (rule.is_string()) {
    rule_ = &RedactionRules()[StringAt(rule, {})];
  } else if (!rule.is_null()) {
    rule_ = &rule;
  }
}

Redaction Redaction::For(const Json& value) const {
  if (rule_ == nullptr) return *this;
  for (const auto& [name, choices] : At(*rule_, {"$if"}).items()) {
    if (std::find(choices.begin(), choices.end(), At(value, {name})) != choices.end())
      return Redaction((*rule_)["$then"]).For(value);
  }
  return rule_->contains("$otherwise") ? Redaction((*rule_)["$otherwise"]) : *this;
}

Redaction Redaction::Inside(const Json& value, const std::string& key) const {
  if (value.is_array()) return *this;
  const Json* rule = For(value).rule_;
  if (rule == nullptr) return {};
  const Json* inner = key.starts_with('$') ? nullptr : FindMember(*rule, key);
  if (inner == nullptr) inner = FindMember(*rule, "$else");
  return Redaction(inner != nullptr ? *inner : RedactionRules()["hidden"]);
}

Json Redaction::Apply(Json value, const StandIn& stand_in) const {
  if (rule_ == nullptr) return value;
  if (value.is_array()) {
    for (Json& item : value) item = Apply(std::move(item), stand_in);
  } else if (value.is_object()) {
    Json shown = Json::object();
    for (const auto& [key, inner] : value.items()) {
      if (key != kube::kLastAppliedAnnotation)
        shown[key] = Inside(value, key).Apply(inner, stand_in);
    }
    return shown;
  } else if (const std::string& text = StringAt(value, {}); !text.empty()) {
    const std::size_t kept =
        rule_->contains("$query") ? std::min(text.find('?'), text.size() - 1) + 1 : 0;
    if (kept == text.size()) return value;
    std::string replacement = text.substr(0, kept) + stand_in(text.substr(kept));
    if (text.size() > kLongValueBytes) replacement.resize(text.size(), 'x');
    return replacement;
  } else if (value.is_number() && rule_->contains("$numbers")) {
    stand_in(Dump(value));
    return 0;  // It stays a number, so that the object is still refused for it.
  }
  return value;
}

std::string Redaction::Scrub(std::string message, const Json& value) const {
  Apply(value, [&message](std::string hidden) {
    // A message may escape these characters, so what stands between them is looked for.
    const auto is_escaped = [](char c) {
      return static_cast<unsigned char>(c) < ' ' ||
             std::string_view("\"\\<>&").find(c) != std::string::npos;
    };
    std::ranges::replace_if(hidden, is_escaped, '\n');
    for (const std::string& piece : Split(hidden, '\n')) {
      if (piece.size() >= kShortestScrubbed) ReplaceAll(message, piece, "redacted");
    }
    return hidden;
  });
  return message;
}

}  // namespace scrim::scenarios
