#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>  // The library itself, so that no program has to load it.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/json.h"

namespace scrim::inline base {
namespace {

/// Parsing, comparing, printing and freeing all recurse.
constexpr std::size_t kMaxJsonDepth = 1000;

/// Makes a Json from the events of Boost's parser, whose interface dictates these names.
class JsonBuilder {
 public:
  using ErrorCode = boost::json::error_code;
  using Text = boost::json::string_view;

  Json Take() { return std::move(values_.back()); }

  // NOLINTBEGIN(readability-*)
  static constexpr std::size_t max_object_size = -1, max_array_size = -1;
  static constexpr std::size_t max_key_size = -1, max_string_size = -1;

  bool on_document_begin(ErrorCode&) { return true; }
  bool on_document_end(ErrorCode&) { return true; }
  bool on_array_begin(ErrorCode&) { return true; }
  bool on_object_begin(ErrorCode&) { return true; }
  bool on_comment_part(Text, ErrorCode&) { return true; }
  bool on_comment(Text, ErrorCode&) { return true; }

  bool on_key_part(Text part, std::size_t, ErrorCode&) { return Append(part); }
  bool on_string_part(Text part, std::size_t, ErrorCode&) { return Append(part); }
  bool on_number_part(Text part, ErrorCode&) { return Append(part); }
  bool on_key(Text end, std::size_t, ErrorCode&) {
    keys_.push_back(TakeText(end));
    return true;
  }
  bool on_string(Text end, std::size_t, ErrorCode&) { return Add(TakeText(end)); }
  bool on_null(ErrorCode&) { return Add(nullptr); }
  bool on_bool(bool value, ErrorCode&) { return Add(value); }
  bool on_int64(std::int64_t value, Text, ErrorCode&) { return Add(value); }
  bool on_uint64(std::uint64_t value, Text, ErrorCode&) { return Add(value); }
  // The parser's own value may be off in its last digit.
  bool on_double(double, Text end, ErrorCode& error) {
    const double value = std::strtod(TakeText(end).c_str(), nullptr);
    if (std::isinf(value)) error = boost::json::error::exponent_overflow;
    return !error && Add(value);
  }

  bool on_array_end(std::size_t size, ErrorCode&) {
    Json::Elements elements(std::move_iterator(values_.end() - size),
                            std::move_iterator(values_.end()));
    values_.resize(values_.size() - size);
    return Add(std::move(elements));
  }
  bool on_object_end(std::size_t size, ErrorCode&) {
    Json::Members members;
    members.reserve(size);
    for (std::size_t left = size; left > 0; --left)
      members.emplace_back(std::move(*(keys_.end() - left)), std::move(*(values_.end() - left)));
    keys_.resize(keys_.size() - size);
    values_.resize(values_.size() - size);
    return Add(std::move(members));
  }
  // NOLINTEND(readability-*)

 private:
  bool Append(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string TakeText(Text end) {
    if (parts_.empty()) return {end.data(), end.size()};
    Append(end);
    return std::exchange(parts_, {});
  }

  bool Add(Json value) {
    parts_.clear();
    values_.push_back(std::move(value));
    return true;
  }

  std::string parts_;              // Of the key, string or number that is being read.
  std::vector<std::string> keys_;  // These two hold the entries of the open lists and maps.
  Json::Elements values_;
};

class JsonWriter {
 public:
  explicit JsonWriter(int indent) : indent_(indent) {}

  std::string Take() const { return fmt::to_string(out_); }

  void Write(const Json& json, int depth) {
    switch (json.type()) {
      case Json::Type::kNull:
        return Append("null");
      case Json::Type::kBool:
        return Append(json == true ? "true" : "false");
      case Json::Type::kInt:
        return Append(fmt::format_int(json.number<std::int64_t>()).c_str());
      case Json::Type::kLargeInt:
        return Append(fmt::format_int(json.number<std::uint64_t>()).c_str());
      case Json::Type::kFloat:
        return Append(nlohmann::json(json.number<double>()).dump());
      case Json::Type::kString:
        return WriteString(json.text());
      case Json::Type::kList:
      case Json::Type::kMap:
        return WriteEntries(json, depth);
    }
  }

 private:
  void Append(std::string_view text) {
    const std::size_t size = out_.size();
    out_.resize(size + text.size());
    text.copy(out_.data() + size, text.size());
  }

  void StartLine(int depth) {
    if (indent_ >= 0) Append("\n" + std::string(static_cast<std::size_t>(indent_) * depth, ' '));
  }

  void WriteEntries(const Json& json, int depth) {
    const std::size_t count = json.size();
    out_.push_back(json.is_array() ? '[' : '{');
    for (std::size_t i = 0; i < count; ++i) {
      if (i > 0) out_.push_back(',');
      StartLine(depth + 1);
      if (json.is_object()) {
        WriteString(json.members()[i].first);
        out_.push_back(':');
        if (indent_ >= 0) out_.push_back(' ');
      }
      Write(json.is_array() ? json.elements()[i] : json.members()[i].second, depth + 1);
    }
    if (count > 0) StartLine(depth);
    out_.push_back(json.is_array() ? ']' : '}');
  }

  void WriteString(std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '\\'; };
    // The library knows the other escapes, and replaces what is not UTF-8.
    if (!std::ranges::all_of(text, is_plain))
      return Append(
          nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    out_.push_back('"');
    for (std::size_t quote = text.find('"'); quote != text.npos; quote = text.find('"')) {
      Append(text.substr(0, quote));
      Append(R"(\")");
      text.remove_prefix(quote + 1);
    }
    Append(text);
    out_.push_back('"');
  }

  int indent_;
  fmt::memory_buffer out_;
};

}  // namespace

Result<Json> ParseJson(std::string_view text) {
  // .NET may send a byte order mark, and C the NUL that ends its string.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = text.substr(0, text.find('\0'));
  boost::json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  boost::json::basic_parser<JsonBuilder> parser(options);
  boost::json::error_code error;
  const std::size_t read = parser.write_some(/*more=*/false, text.data(), text.size(), error);
  if (!error && read < text.size()) error = boost::json::error::extra_data;
  if (error == boost::json::error::too_deep)
    return Fail("the JSON is nested more than {} deep", kMaxJsonDepth);
  if (error) return Fail("not JSON: {} at byte {}", error.message(), read + 1);
  return parser.handler().Take();
}

std::string Dump(const Json& json, int indent) {
  JsonWriter writer(indent);
  writer.Write(json, 0);
  return writer.Take();
}

}  // namespace scrim::inline base
