#include "base/yaml/document.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/yaml/encoding.h"
#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

const Json& ChildOf(const Json& json, const std::string& step) {
  return json.is_array() ? json[std::stoul(step)] : json[step];
}

/// A value that is not written in the file gets the position of its nearest ancestor that is.
ValueMark FindMark(const Document& document, const JsonPath& path) {
  const ValueMark* mark = &document.mark;
  const Json* json = &document.json;
  for (const std::string& step : path) {
    if (mark->children == nullptr) return *mark;
    const std::vector<ValueMark>& children = *mark->children;
    const std::size_t index =
        json->is_array() ? std::stoul(step)
                         : std::ranges::find(children, step, &ValueMark::key) - children.begin();
    if (index >= children.size()) return {.position = mark->position};
    mark = &children[index];
    json = &ChildOf(*json, step);
  }
  return *mark;
}

bool StartsLikeJson(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('[')) text = Trim(text.substr(1));
  return text.starts_with('{') && Trim(text.substr(1)).starts_with('"');
}

/// Text that starts like JSON can still be YAML, with comments or `---`. Where it is neither, the
/// JSON parser's message is the better one.
bool IsYaml(std::string_view text) {
  if (!StartsLikeJson(text)) return true;
  const auto ignore = [](const Document&) { return Result<void>(); };
  const DocumentSinks discard{.document = ignore, .item = ignore};
  DocumentBuilder builder("", discard);
  return !nlohmann::json::accept(text) && ParseYamlText(text, builder);
}

}  // namespace

TextPosition Document::PositionOf(const JsonPath& path) const {
  return FindMark(*this, path).position;
}

std::string Document::Location(const JsonPath& path) const {
  const TextPosition position = PositionOf(path);
  return fmt::format("{}:{}:{}", file, position.line, position.column);
}

Document Document::Subdocument(const JsonPath& path) const {
  const Json* value = &json;
  for (const std::string& step : path) value = &ChildOf(*value, step);
  return {file, *value, FindMark(*this, path)};
}

Result<void> ReadDocuments(const std::string& file, std::string bytes, const DocumentSinks& sinks) {
  const std::string name = file == "-" ? "<stdin>" : file;
  ASSIGN_OR_RETURN(const std::string text, DecodeText(name, std::move(bytes)));
  DocumentBuilder builder(name, sinks);
  return IsYaml(text) ? ParseYamlText(text, builder) : ParseJsonText(text, builder);
}

Result<Document> ReadDocument(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  return ParseDocument(path, std::move(bytes));
}

Result<Document> ParseDocument(const std::string& path, std::string bytes) {
  Document only{.file = path};
  const auto keep = [&only](Document document) -> Result<void> {
    if (!only.json.is_null()) {
      return Fail("{}: a second document starts here, and this file may hold only one",
                  document.Location());
    }
    only = std::move(document);
    return {};
  };
  RETURN_IF_ERROR(ReadDocuments(path, std::move(bytes), {.document = keep}));
  return only;
}

}  // namespace scrim::inline base
