#pragma once

#include <nlohmann/json.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/result.h"

namespace scrim::inline base {

/// Keys are sorted, so equal values print as equal bytes. Initialize with `=` or parentheses:
/// braces around a single value make a list of it.
using Json = nlohmann::json;

/// Parses a peer's JSON. Files go through ReadDocuments, which knows lines.
Result<Json> ParseJson(std::string_view text);

/// Never throws: bytes that are not UTF-8 are replaced. A negative `indent` gives one line.
std::string Dump(const Json& json, int indent = -1);

/// Null unless `json` is a map with that key.
const Json* FindMember(const Json& json, std::string_view key);

/// The value under a chain of keys, or null. For code that handles objects of any kind; code that
/// knows the kind reads it into a struct with Field.
const Json& At(const Json& json, std::initializer_list<std::string_view> keys);

/// The same for a string; empty where there is none.
const std::string& StringAt(const Json& json, std::initializer_list<std::string_view> keys);

}  // namespace scrim::inline base
