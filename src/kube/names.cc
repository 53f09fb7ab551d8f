#include "kube/names.h"

#include <algorithm>

#include "base/text.h"

namespace scrim::kube {
namespace {

bool IsLowerOrDigit(char c) { return IsDigit(c) || (c >= 'a' && c <= 'z'); }
bool IsLetterOrDigit(char c) { return IsLowerOrDigit(c) || (c >= 'A' && c <= 'Z'); }

/// Whether `text` is made of `plain` characters, with any of `inner` between them.
bool IsWord(std::string_view text, bool (*plain)(char), std::string_view inner) {
  return !text.empty() && plain(text.front()) && plain(text.back()) &&
         std::ranges::all_of(
             text, [&](char c) { return plain(c) || inner.find(c) != std::string_view::npos; });
}

}  // namespace

bool IsDnsLabel(std::string_view text) {
  return text.size() <= 63 && IsWord(text, IsLowerOrDigit, "-");
}

bool IsDnsSubdomain(std::string_view text) {
  const auto has = [text](const char* part) { return text.find(part) != std::string_view::npos; };
  return text.size() <= 253 && IsWord(text, IsLowerOrDigit, "-.") && !has("..") && !has(".-") &&
         !has("-.");
}

bool IsHostName(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  return IsDnsSubdomain(text);
}

bool IsQualifiedName(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!IsDnsSubdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && IsLabelValue(text);
}

bool IsLabelValue(std::string_view text) {
  return text.empty() || (text.size() <= 63 && IsWord(text, IsLetterOrDigit, "-_."));
}

}  // namespace scrim::kube
